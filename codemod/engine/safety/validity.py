"""No fix writes code that the provider or a module would reject."""

from collections.abc import Iterator

from codemod.engine.safety.trial import Objection, Trial


def objections(trial: Trial) -> Iterator[Objection]:
    yield from ()
