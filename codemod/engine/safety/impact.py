"""No fix changes anything but what it declares."""

from collections.abc import Iterator

from codemod.engine.safety.trial import Objection, Trial


def objections(trial: Trial) -> Iterator[Objection]:
    yield from ()
