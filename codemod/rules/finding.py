"""What a transform yields."""

from dataclasses import dataclass
from enum import StrEnum

from codemod.edit import Edit, IgnoreChanges
from codemod.syntax import AttributePath
from codemod.terraform import Declaration, Instance, Step


class Safety(StrEnum):
    SAFE = "safe"
    UNSAFE = "unsafe"


class Harm(StrEnum):
    """The worst that the problem does if it is left, worst first."""

    REPLACES = "replaces"
    DISRUPTS = "disrupts"
    NOISE = "noise"
    POLICY = "policy"


@dataclass(frozen=True, slots=True)
class Fix:
    """Edits in any number of files, applied whole or not at all."""

    edits: tuple[Edit, ...]
    safety: Safety
    # What the next apply will do, or what will now be hidden.
    effect: str
    # The instances that are left with a change to apply.
    pending: tuple[Instance, ...] = ()
    # The planned changes, at or under these paths, that the fix removes.
    resolves: tuple[tuple[Instance, AttributePath], ...] = ()
    # Those of the edits without which the others are harmful or invalid. Their files are written first.
    groundwork: tuple[Edit, ...] = ()
    # The changes that it resolves are what Azure is known to do given this very code, so nobody asked.
    expected: bool = False

    @property
    def only_ignores(self) -> bool:
        return all(isinstance(edit, IgnoreChanges) for edit in self.edits)


@dataclass(frozen=True, slots=True)
class Finding:
    """A problem in one block. Without a fix, the message says why and what to do by hand."""

    block: Declaration
    message: str
    fix: Fix | None = None
    chain: tuple[Step, ...] = ()
    # Tells apart the findings of one rule in one block.
    subject: str = ""
