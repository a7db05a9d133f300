"""Checks a planned change against the plan's own record of what changed outside Terraform."""

from collections import Counter

from codemod.plan.raw import Raw, fingerprint
from codemod.syntax import AttributePath


def confirms(drift: tuple[Raw, Raw], path: AttributePath, live: Raw, planned: Raw) -> bool:
    """Whether the refresh is what brought about the live value at `path`."""
    if isinstance(path[-1], int):
        # A whole block, which may have moved within its list.
        path, live, planned = path[:-1], _listed(live), _listed(planned)
    recorded, refreshed = (_at(state, path) for state in drift)
    if isinstance(live, list) and isinstance(planned, list):
        return _undoes(*(_counted(items) for items in (recorded, refreshed, live, planned)))
    return fingerprint(recorded) != fingerprint(refreshed) == fingerprint(live)


def _undoes(
    recorded: Counter[object], refreshed: Counter[object], live: Counter[object], planned: Counter[object]
) -> bool:
    return (
        live != planned and live - planned <= refreshed - recorded and planned - live <= recorded - refreshed
    )


def _listed(block: Raw) -> list[Raw]:
    return [] if block is None else [block]


def _counted(items: Raw) -> Counter[object]:
    return Counter(map(fingerprint, items if isinstance(items, list) else ()))


def _at(value: Raw, path: AttributePath) -> Raw:
    for step in path:
        if isinstance(value, dict):
            value = value.get(step)
        elif isinstance(value, list) and isinstance(step, int) and step < len(value):
            value = value[step]
        else:
            return None
    return value
