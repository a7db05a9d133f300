"""Links the changed files into groups, and writes each group whole or not at all."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from codemod.edit import FileChange
from codemod.edit.errors import WriteError
from codemod.edit.writer import write_files
from codemod.engine.results import ChangeGroup, FindingKey, Outcome, ReportedError, ReportedFinding


class Footprint(NamedTuple):
    """The files of an applied fix."""

    # In the order of its edits. The first clears its trigger.
    paths: Sequence[Path]
    groundwork: Sequence[Path] = ()

    @property
    def order(self) -> list[Path]:
        """The trigger is cleared last, so that after a kill the next run still finds the fix."""
        return list(dict.fromkeys((*self.groundwork, *reversed(dict.fromkeys(self.paths)))))


Links = Mapping[FindingKey, Footprint]


def group_changes(changes: Mapping[Path, FileChange], links: Links) -> list[ChangeGroup]:
    leaders = {path: path for path in changes}

    def leader(path: Path) -> Path:
        while leaders[path] != path:
            leaders[path] = leaders[leaders[path]]
            path = leaders[path]
        return path

    linked = {
        key: kept for key, link in links.items() if (kept := [path for path in link.order if path in changes])
    }
    for first, *others in linked.values():
        for other in others:
            leaders[leader(other)] = leader(first)
    groups: dict[Path, dict[FindingKey, Footprint]] = {}
    for key, paths in linked.items():
        groups.setdefault(leader(paths[0]), {})[key] = links[key]
    return [
        ChangeGroup(tuple(changes[path] for path in _write_order(group) if path in changes), tuple(group))
        for group in groups.values()
    ]


def _write_order(links: Links) -> list[Path]:
    sorter: TopologicalSorter[Path] = TopologicalSorter()
    orders = [link.order for link in links.values()]
    for order in orders:
        sorter.add(order[0])
        for earlier, later in pairwise(order):
            sorter.add(later, earlier)
    try:
        return list(sorter.static_order())
    except CycleError:
        # Fixes want opposite orders. Groundwork still goes first, and triggers last.
        groundwork = {path for link in links.values() for path in link.groundwork}
        triggers = {link.paths[0] for link in links.values()}
        files = dict.fromkeys(path for order in orders for path in order)
        return sorted(files, key=lambda path: (path not in groundwork, path in triggers))


def write(outcome: Outcome) -> Outcome:
    """Write each group of files whole or not at all. Returns the outcome as it now stands.

    A group that fails becomes an error, and its fixes are no longer `applied`. The others are still written.
    """
    written: list[ChangeGroup] = []
    errors: list[ReportedError] = []
    failed: set[FindingKey] = set()
    for group in outcome.groups:
        try:
            write_files(group.changes)
        except WriteError as error:
            others = " The files that share a fix with it were left as they were." * (len(group.changes) > 1)
            errors.append(ReportedError(f"Cannot write: {error.cause}.{others}", error.path))
            failed.update(group.keys)
        else:
            written.append(group)
    for move in outcome.moves:
        if any(finding.key in failed for finding in move.findings):
            outcome = outcome.without(move, "Its files could not be written.")
    return replace(
        outcome,
        findings=tuple(_unapplied(each) if each.key in failed else each for each in outcome.findings),
        errors=(*outcome.errors, *errors),
        groups=tuple(written),
    )


def _unapplied(finding: ReportedFinding) -> ReportedFinding:
    return finding._replace(fix=finding.fix and finding.fix._replace(applied=False))
