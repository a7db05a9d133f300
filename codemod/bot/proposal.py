"""What a scan hands to the rest of the bot. Plain data, since scans run in other processes."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from codemod.bot.edits import EditedPlace
from codemod.bot.evidence import ChangeLine, PlanEvidence
from codemod.bot.marker import Marker, ScanCoverage, branch_name, digest
from codemod.bot.policy import GroupBy
from codemod.engine import FileChange, FindingKey, Remedy, ReportedFinding, RuleInfo, relative
from codemod.engine.conventions import Conventions
from codemod.engine.results import Move, Todo
from codemod.report import View, render_patch
from codemod.terraform.config.coverage import UnseenModule


class ProposalKind(StrEnum):
    FIX = "fix"
    ADOPTION = "adopt"
    UPGRADE = "upgrade"


def place_digest(key: FindingKey, tree: Path) -> str:
    return digest(digest(key.rule, relative(key.path, tree), key.address, key.subject))


@dataclass(frozen=True, slots=True)
class Proposal:
    """The content of one pull request."""

    tree: Path
    grouping: GroupBy
    # The rule, or the root's folder. Empty for a whole repository.
    name: str
    changes: tuple[FileChange, ...]
    # The findings that the changes mend, the harmful first, and those of the group that they do not.
    fixed: tuple[ReportedFinding, ...]
    left: tuple[ReportedFinding, ...]
    rules: tuple[RuleInfo, ...]
    # What a later scan must see to update or close the request.
    coverage: ScanCoverage
    # What Terraform said of each root.
    checks: tuple[tuple[str, str], ...] = ()
    kind: ProposalKind = ProposalKind.FIX
    roots: tuple[Path, ...] = ()
    edits: tuple[EditedPlace, ...] = ()
    evidence: tuple[PlanEvidence, ...] = ()
    # The calls in its roots whose modules were not read.
    unseen: tuple[UnseenModule, ...] = ()
    # The run had --applied.
    is_compared: bool = False
    # What a later scan must see to say as much in the description.
    shows: frozenset[str] = frozenset()
    move: Move | None = None

    @property
    def view(self) -> View:
        return View(self.tree)

    @property
    def files(self) -> dict[str, bytes]:
        return {relative(change.path, self.tree): change.after for change in self.changes}

    @property
    def patch(self) -> bytes:
        return render_patch(self.changes, self.tree)

    def branch(self, base: str) -> str:
        if self.kind is ProposalKind.FIX:
            return branch_name(self.grouping, self.name, base)
        purpose = f"upgrade-{self.move.target}" if self.move else self.kind
        return branch_name(self.kind, f"{purpose} {self.name}", base)

    @property
    def marker(self) -> Marker:
        places = frozenset(place_digest(finding.key, self.tree) for finding in self.fixed)
        lines = [line for line in self.patch.decode("latin-1").split("\n") if line.startswith(("+", "-"))]
        said = [
            (f.address, f.message, f.fix and (f.fix.safety, f.fix.effect)) for f in (*self.fixed, *self.left)
        ]
        more = [
            *(plan.substance for plan in self.evidence),
            *((call.address, call.reason) for call in self.unseen),
            *((todo.address, todo.message) for todo in (self.move.checklist if self.move else ())),
        ]
        fix, text = digest(sorted(places), lines, length=16), digest(said, self.checks, *more)
        return Marker(fix, text, self.coverage, places, shows=self.shows)


class Unproposed(NamedTuple):
    """A finding that no request fixes."""

    finding: ReportedFinding
    # Those of the request that its fix would be in.
    grouping: GroupBy
    name: str

    @property
    def needs_applied(self) -> bool:
        return self.finding.fix is not None and self.finding.fix.remedy is Remedy.APPLIED


@dataclass(frozen=True, slots=True)
class Backlog:
    """What a scan leaves to people."""

    findings: tuple[Unproposed, ...] = ()
    # By root, the planned changes that nobody asked for and that no fix removes.
    drift: tuple[tuple[str, ChangeLine], ...] = ()
    # What keeps a root from an upgrade for which there is nothing to propose.
    blockers: tuple[Todo, ...] = ()
    unseen: tuple[UnseenModule, ...] = ()
    # By the digest of its place, why a rule left a block alone.
    skipped: Mapping[str, str] = field(default_factory=dict)
    # The run had --fetch-modules.
    is_fetched: bool = False
    # What a later scan must see to rewrite or close the dashboard, and what this one saw.
    needed: ScanCoverage = field(default_factory=ScanCoverage)
    offered: ScanCoverage = field(default_factory=ScanCoverage)


@dataclass(frozen=True, slots=True)
class Scan:
    # The harmful first.
    proposals: tuple[Proposal, ...] = ()
    coverage: ScanCoverage = field(default_factory=ScanCoverage)
    # What the scan did not find is not there.
    complete: bool = False
    files: int = 0
    # Findings that no proposal mends.
    held_back: int = 0
    unfixable: int = 0
    errors: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    backlog: Backlog = field(default_factory=Backlog)
    # With --strict, a module that was not read fails the run.
    requires_modules: bool = False
    # The operator's, over the repository's own.
    conventions: Conventions = field(default_factory=Conventions)
    # It is the repository that names the work items.
    has_own_work_items: bool = False
