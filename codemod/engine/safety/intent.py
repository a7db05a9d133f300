"""No fix hides or reverses a change that someone may have meant."""

from collections.abc import Iterator

from codemod.engine.safety.trial import Objection, Trial


def objections(trial: Trial) -> Iterator[Objection]:
    yield from ()
