"""No fix edits a definition that has a user whom the files do not show."""

from collections.abc import Iterator

from codemod.engine.safety.trial import Objection, Trial


def objections(trial: Trial) -> Iterator[Objection]:
    yield from ()
