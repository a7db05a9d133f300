"""One fix, tried on a copy of the project, and what a check may hold against it."""

from collections.abc import Mapping, Sequence
from enum import Enum, auto
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from codemod.edit import Replacement
from codemod.engine.results import Remedy
from codemod.rules.context import Context
from codemod.rules.finding import Finding, Fix
from codemod.terraform import Workspace
from codemod.terraform.analysis.comparison import Comparison, Difference, DifferenceKind

_SPELT = (DifferenceKind.ARGUMENT, DifferenceKind.BLOCKS)


class Weight(Enum):
    # The fix is unsafe until --applied, or naming the rule, shows that it swallows no pending edit.
    UNCONFIRMED = auto()
    UNSAFE = auto()
    # The result would be invalid or would leak, so not even --unsafe-fixes makes the edit.
    FATAL = auto()


class Objection(NamedTuple):
    # A clause that can follow "because".
    reason: str
    weight: Weight = Weight.UNSAFE
    # An edit at another place may do no such harm.
    is_avoidable: bool = False
    remedy: Remedy = Remedy.UNSAFE_FIXES
    # No applied revision was named, and one may settle it.
    wants_applied: bool = False


class Trial:
    def __init__(
        self, context: Context, finding: Finding, fix: Fix, replacements: Mapping[Path, Sequence[Replacement]]
    ) -> None:
        self.context = context
        self.finding = finding
        self.fix = fix
        # The ranges of each file that the fix changes.
        self.replacements = replacements
        self.before = context.workspace
        # Those that the fix is for.
        self.blocks = {finding.block}

    @cached_property
    def after(self) -> Workspace:
        """The project as the fix leaves it."""
        return self.context.definitions.tried(self.fix.edits)

    @cached_property
    def comparison(self) -> Comparison | None:
        """None if the fix only ignores, which changes no value in the code."""
        return None if self.fix.only_ignores else Comparison(self.before, self.after, self.replacements)

    @property
    def differences(self) -> Sequence[Difference]:
        return self.comparison.differences if self.comparison else ()

    @property
    def changes(self) -> Sequence[Difference]:
        """The differences but for those that only say the same in other words."""
        if not self.fix.respells:
            return self.differences
        return [
            each
            for each in self.differences
            if each.change not in _SPELT or each.instance.declaration not in self.blocks
        ]

    def forget(self) -> None:
        """Free the copy of the project, as a rule may have thousands of fixes."""
        for name in ("after", "comparison"):
            vars(self).pop(name, None)
