"""A row, what it makes of one instance, and what an action must provide."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING, NamedTuple

from codemod.plan import AttributeChange
from codemod.rules.block_edits import Fellows
from codemod.rules.context import Context
from codemod.rules.finding import Finding
from codemod.rules.live_values import DesiredValue
from codemod.rules.rows.conditions import Condition, Verdict
from codemod.rules.rows.links import Link
from codemod.rules.rows.symptoms import SymptomTest, changes_at
from codemod.syntax import AttributePath
from codemod.terraform import Instance

if TYPE_CHECKING:
    from codemod.rules.rows.blocks.task import BlockAction


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Row:
    """Where a condition holds for a resource, take an action. An instance takes the first row that fits."""

    # Resource types. `*` and `?` are wildcards. A `rewrite` takes data.TYPE, provider.X and module.X too.
    types: Sequence[str]
    # Patterns, of which a module call's `source` must match one.
    sources: Sequence[str] = ()
    when: Sequence[Condition] = ()
    pointed_to_by: Link | None = None
    # The only instances that are worth a look, where the types alone would take in too many.
    among: Callable[[Context], Iterable[Instance]] | None = None
    # The provider's releases that have the problem. Older ones are taken to reject the paths.
    versions: str = ""
    # The rule's settings under which the row counts.
    options: Mapping[str, str] = field(default_factory=dict)
    # Which planned changes of the action's paths are the problem; by default all.
    symptom: SymptomTest | None = None
    # A planned change that someone may intend, and that the fix would swallow. The block is then left.
    intended: SymptomTest | None = None
    needs_plan: bool = False

    # The action. Without one, the row ignores, as the next six fields say.
    action: RowAction | None = None
    # Or one on the block as it is written. Such a row has no use for instances, but to judge `when`.
    rewrite: BlockAction | None = None
    # As `ignore_changes` spells them, or a function that picks them. With none, the finding has no fix.
    ignore: Sequence[str] | Callable[[Instance], Iterable[AttributePath]] = ()
    # Only the paths that the code leaves out.
    only_unset: bool = False
    # Ignore just what the plan changes under the paths, such as single keys of a map.
    narrow: bool = False
    # Where the live value is one of these, write it into the code instead, if it has a place there.
    state_live: Sequence[object] = ()
    # The ignore is right for the block's other instances too, whatever their inputs.
    harmless: bool = False
    # For the comment above the paths, where the rule's own words do not fit this row.
    why_ignored: str = ""

    # The finding's message, and the fix's effect. `{paths}` stands for the action's paths.
    problem: str
    effect: str = ""
    # The symptom is what Azure is known to do given this very code, and no edit of the code can look like it.
    expected: bool = False
    # What neither the files nor a plan settle. It makes the fix unsafe.
    doubt: str = ""
    # Rows of different subjects are judged apart, and give a finding each.
    subject: str = ""
    # In an upgrade's table: the first release in which the edited code is valid and means the same.
    since: str = ""
    # There too: what to know or to do beyond the edit. It puts the row's items on the checklist.
    advice: str = ""

    def covers(self, resource_type: str) -> bool:
        return any(fnmatchcase(resource_type, pattern) for pattern in self.types)


def is_pattern(resource_type: str) -> bool:
    return "*" in resource_type or "?" in resource_type


def longest_word(pattern: str) -> str:
    """A word that every type which the pattern matches holds."""
    return max(re.split(r"[*?.]", pattern), key=len)


class Match(NamedTuple):
    row: Row
    instance: Instance
    verdict: Verdict
    paths: Sequence[AttributePath] = ()
    symptoms: Sequence[AttributeChange] = ()
    intended: bool = False

    @property
    def fits(self) -> bool:
        return self.verdict.holds is not False

    @property
    def doubt(self) -> str:
        """Why the action may be wrong for this instance, if it may."""
        verdict = self.verdict
        settled = self.symptoms or (verdict.holds and (self.row.harmless or not verdict.is_open))
        return self.row.doubt or ("" if settled else verdict.reason)


class RowTask(NamedTuple):
    """What an action is to do in one block."""

    context: Context
    # The block's instances, in every root configuration, that a row with this action fits. Never empty.
    matches: Sequence[Match]
    # Its other instances, which an edit of the block reaches too.
    others: Sequence[Match]
    # The match of any instance that is due the same action, as one that shares a definition may be.
    fellow: Callable[[Instance], Match | None]
    # What the action desires in all the blocks that are due it.
    fellows: Fellows


class RowAction(ABC):
    """What a row does. Equal actions make one finding in a block, so a subclass is a frozen dataclass."""

    @abstractmethod
    def paths(self, row: Row, instance: Instance) -> list[AttributePath]:
        """What it is about. Symptoms are looked for at and under these."""

    @abstractmethod
    def findings(self, task: RowTask) -> Iterator[Finding]:
        """Those of one block. Where there is nothing to do, it tells `context.skip` why."""

    def desired(self, matches: Sequence[Match]) -> Iterable[DesiredValue]:
        """The values that it would write, for `RowTask.fellows`."""
        return ()

    def admits(self, instance: Instance) -> Verdict:
        """Asked before the row's condition."""
        return Verdict(True)

    def changes(
        self, context: Context, instance: Instance, paths: Sequence[AttributePath]
    ) -> list[AttributeChange]:
        """The planned changes that may be symptoms."""
        return changes_at(context.evidence, instance, paths)

    def refine(self, match: Match, condition: Verdict) -> Match:
        """The last word on a match. `condition` is the verdict of the row's link and `when` alone."""
        return match
