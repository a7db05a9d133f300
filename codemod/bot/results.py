"""What the bot did, or in a dry run would do."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import StrEnum


class Action(StrEnum):
    OPEN = "open"
    UPDATE = "update"
    CLOSE = "close"
    UNCHANGED = "unchanged"
    # Not opened yet.
    HOLD = "hold"
    # A person closed it.
    REFUSED = "refused"
    # Not the bot's to change in this run.
    LEAVE = "leave"


@dataclass(frozen=True, slots=True)
class Step:
    action: Action
    branch: str
    reason: str = ""
    number: int | None = None
    url: str | None = None
    # Empty where nothing is proposed.
    title: str = ""
    body: str = ""
    patch: bytes = b""


@dataclass(frozen=True, slots=True)
class Visit:
    """The result for one repository."""

    name: str
    steps: tuple[Step, ...] = ()
    # Why it was not scanned.
    skipped: str = ""
    held_back: int = 0
    unfixable: int = 0
    errors: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()

    def count(self, action: Action) -> int:
        return sum(step.action is action for step in self.steps)

    def redacted(self, redact: Callable[[str], str]) -> "Visit":
        """Names, reasons, errors and notes may repeat what an operator or a server wrote."""
        errors, notes = tuple(map(redact, self.errors)), tuple(map(redact, self.notes))
        steps = tuple(replace(step, reason=redact(step.reason)) for step in self.steps)
        return replace(self, name=redact(self.name), steps=steps, errors=errors, notes=notes)
