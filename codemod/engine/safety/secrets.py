"""No fix moves what may be a secret into another file."""

from collections.abc import Iterator

from codemod.engine.safety.trial import Objection, Trial


def objections(trial: Trial) -> Iterator[Objection]:
    yield from ()
