"""Links the changed files into the groups that must be written together."""

from collections.abc import Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from codemod.engine.results import ChangeGroup, FileChange, FindingKey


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
