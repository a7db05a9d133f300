"""What a row can ask of a planned change."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from codemod.plan import AttributeChange
from codemod.rules.evidence import Evidence
from codemod.syntax import AttributePath, Key
from codemod.terraform import Instance


def removed(change: AttributeChange) -> bool:
    """The plan takes away what the code leaves out."""
    return change.planned in (None, [], {}) and change.live is not None


def lowered(change: AttributeChange) -> bool:
    live, planned = change.live, change.planned or 0
    return isinstance(live, int | float) and isinstance(planned, int | float) and planned < live


def raised(change: AttributeChange) -> bool:
    live, planned = change.live, change.planned
    return isinstance(live, int | float) and isinstance(planned, int | float) and planned > live


def from_outside(change: AttributeChange) -> bool:
    """The plan records a change made outside Terraform, so no edit of the code is the cause."""
    return change.confirmed_drift


def changes_at(
    evidence: Evidence, instance: Instance, paths: Iterable[AttributePath]
) -> list[AttributeChange]:
    """The planned changes at or under these paths, with a map that is removed whole taken key by key."""
    return [
        part
        for path in paths
        for change in evidence.drifts(instance, path[:1])
        for part in _by_key(change)
        if part.path[: len(path)] == path and not part.is_noise and not instance.ignores(part.path)
    ]


def _by_key(change: AttributeChange) -> Iterator[AttributeChange]:
    if isinstance(change.live, dict) and change.planned is None and isinstance(change.path[-1], str):
        for key, live in change.live.items():
            yield replace(change, path=(*change.path, Key(key)), live=live)
    else:
        yield change
