"""Joins what one input says of its resources, which may be several plans or one plan shown twice."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from codemod.plan.errors import PlanError
from codemod.plan.model import ResourceAddress, ResourceChange


class Sighting(NamedTuple):
    change: ResourceChange
    line: int


def merge(sightings: Iterable[Sighting], name: str) -> tuple[ResourceChange, ...]:
    seen: dict[ResourceAddress, Sighting] = {}
    for sighting in sightings:
        change = sighting.change
        first = seen.setdefault(change.address, sighting)
        if first is sighting:
            continue
        if _substance(first.change) != _substance(change):
            raise PlanError(
                name,
                f"{change.address} is planned differently here and on line {first.line}, so this holds "
                "more than one plan; save each plan, or each Terragrunt unit, to a file of its own",
                sighting.line,
            )
        agreed = {key: value for key, value in first.change.live.items() if change.live.get(key) == value}
        seen[change.address] = Sighting(replace(first.change, live=agreed), first.line)
    return tuple(sighting.change for sighting in seen.values())


def _substance(change: ResourceChange) -> object:
    return change.action, [(each.path, each.live, each.planned) for each in change.changes]
