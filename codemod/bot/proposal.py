"""What a scan hands to the rest of the bot. Plain data, since scans run in other processes."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from codemod.bot.marker import Coverage, Marker, digest, digests
from codemod.bot.policy import GroupBy
from codemod.engine import FileChange, ReportedFinding, RuleInfo, relative
from codemod.report import View, render_patch

_LONGEST_NAME = 100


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
    coverage: Coverage
    # What Terraform said of each root.
    checks: tuple[tuple[str, str], ...] = ()

    @property
    def view(self) -> View:
        return View(self.tree)

    @property
    def files(self) -> dict[str, bytes]:
        return {relative(change.path, self.tree): change.after for change in self.changes}

    @property
    def patch(self) -> bytes:
        return render_patch(self.changes, self.tree)

    @property
    def title(self) -> str:
        name = _harmless(self.name)
        if self.grouping is GroupBy.RULE:
            return f"Fix Terraform drift: {name}"
        return "Fix Terraform drift" + (f" in {name}" if name not in ("", ".") else "")

    @property
    def commit_message(self) -> str:
        """Forges act on mentions and closing words in a commit, so the rest stays in the request."""
        rules = "".join(f"\n- {_harmless(rule.name)}" for rule in self.rules)
        return f"{self.title}\n\nMade by tfmend with these rules:\n{rules}"

    @property
    def marker(self) -> Marker:
        places = digests(digest(f.rule, self.view.path(f.path), f.address, f.subject) for f in self.fixed)
        lines = [line for line in self.patch.decode("latin-1").split("\n") if line.startswith(("+", "-"))]
        said = [
            (f.address, f.message, f.fix and (f.fix.safety, f.fix.effect)) for f in (*self.fixed, *self.left)
        ]
        return Marker(
            digest(sorted(places), lines, length=16), digest(said, self.checks), self.coverage, places
        )


@dataclass(frozen=True, slots=True)
class Scan:
    # The harmful first.
    proposals: tuple[Proposal, ...] = ()
    coverage: Coverage = field(default_factory=Coverage)
    # What the scan did not find is not there.
    complete: bool = False
    files: int = 0
    # Findings that no proposal mends.
    held_back: int = 0
    unfixable: int = 0
    errors: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()


def _harmless(name: str) -> str:
    """Titles and commits cannot hold code spans, so nothing that could be a reference or a link is kept."""
    return re.sub(r"(?i)[^\w./-]+|(?<=\bGH)-(?=\d)|(?<=\bwww)\.", "_", name)[-_LONGEST_NAME:]
