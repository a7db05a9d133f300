"""What a row can ask of a planned change."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from codemod.plan import AttributeChange
from codemod.rules.evidence import Evidence
from codemod.syntax import AttributePath, Key
from codemod.terraform import Instance

SymptomTest = Callable[[AttributeChange], bool]


def removed(change: AttributeChange) -> bool:
    """The plan takes away what the code leaves out."""
    return change.planned in (None, [], {}) and change.live is not None


def turned_off(change: AttributeChange) -> bool:
    """The plan removes it, empties it or makes it false."""
    return bool(change.live) and not change.planned


def lowered(change: AttributeChange) -> bool:
    live, planned = change.live, change.planned or 0
    return isinstance(live, int | float) and isinstance(planned, int | float) and planned < live


def raised(change: AttributeChange) -> bool:
    live, planned = change.live, change.planned
    return isinstance(live, int | float) and isinstance(planned, int | float) and planned > live


def higher_tier(change: AttributeChange) -> bool:
    """The plan asks for a higher number in the same series, as from P30 to P40."""
    live, planned = (
        re.fullmatch(r"([A-Za-z_]+)([0-9]{1,9})", str(each)) for each in (change.live, change.planned)
    )
    return bool(live and planned and live[1] == planned[1] and int(planned[2]) > int(live[2]))


def from_outside(change: AttributeChange) -> bool:
    """The plan records a change made outside Terraform, so no edit of the code is the cause."""
    return change.confirmed_drift


def changes_at(
    evidence: Evidence, instance: Instance, paths: Iterable[AttributePath]
) -> list[AttributeChange]:
    """The planned changes at or under these paths, with a map that is removed whole taken key by key."""
    found = []
    for path in paths:
        parts = [part for change in evidence.drifts(instance, path[:1]) for part in _by_key(change)]
        # A key that comes back in another letter case is not removed.
        added = {(str(each.path).lower(), repr(each.planned)) for each in parts if each.live is None}
        found += [
            part
            for part in parts
            if part.path[: len(path)] == path and not part.is_noise and not instance.ignores(part.path)
            if part.planned is not None or (str(part.path).lower(), repr(part.live)) not in added
        ]
    return found


def _by_key(change: AttributeChange) -> Iterator[AttributeChange]:
    if isinstance(change.live, dict) and change.planned is None and isinstance(change.path[-1], str):
        for key, live in change.live.items():
            yield replace(change, path=(*change.path, Key(key)), live=live)
    else:
        yield change
