"""Links the changed files into the groups that must be written together."""

from collections.abc import Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

from codemod.engine.results import ChangeGroup, FileChange, FindingKey

# For each applied fix, its files. The first is the one that clears its trigger.
Links = Mapping[FindingKey, Sequence[Path]]


def group_changes(changes: Mapping[Path, FileChange], links: Links) -> list[ChangeGroup]:
    leaders = {path: path for path in changes}

    def leader(path: Path) -> Path:
        while leaders[path] != path:
            leaders[path] = leaders[leaders[path]]
            path = leaders[path]
        return path

    linked = {
        key: kept for key, paths in links.items() if (kept := [path for path in paths if path in changes])
    }
    for first, *others in linked.values():
        for other in others:
            leaders[leader(other)] = leader(first)
    groups: dict[Path, dict[FindingKey, Sequence[Path]]] = {}
    for key, paths in linked.items():
        groups.setdefault(leader(paths[0]), {})[key] = paths
    return [
        ChangeGroup(tuple(changes[path] for path in _write_order(group)), tuple(group))
        for group in groups.values()
    ]


def _write_order(links: Links) -> list[Path]:
    """Triggers are cleared last, so that after a kill the next run still finds each half-written fix."""
    sorter: TopologicalSorter[Path] = TopologicalSorter()
    for trigger, *others in links.values():
        sorter.add(trigger, *others)
    try:
        return list(sorter.static_order())
    except CycleError:
        triggers = {paths[0] for paths in links.values()}
        files = dict.fromkeys(path for paths in links.values() for path in paths)
        return sorted(files, key=lambda path: path in triggers)
