"""Checks a planned change against the plan's own record of what changed outside Terraform."""

from collections import Counter

from codemod.plan.model import value_at
from codemod.plan.raw import Raw, fingerprint
from codemod.syntax import AttributePath, Key


class Drift:
    """One object's state before and after the refresh."""

    def __init__(self, recorded: Raw, refreshed: Raw) -> None:
        self._states = recorded, refreshed
        self._items: dict[AttributePath, tuple[Counter[object], Counter[object]]] = {}

    def confirms(self, path: AttributePath, live: Raw, planned: Raw) -> bool:
        """Whether the refresh is what brought about the live value at `path`."""
        if isinstance(path[-1], int):
            # A whole block, which may have moved within its list.
            path, live, planned = path[:-1], _listed(live), _listed(planned)
        if isinstance(live, list) and isinstance(planned, list):
            removed, added = _lost_and_gained(live, planned)
            lost, gained = self._item_changes(path)
            return bool(removed or added) and _within(removed, gained) and _within(added, lost)
        recorded, refreshed = (value_at(state, path) for state in self._states)
        return fingerprint(recorded) != fingerprint(refreshed) == fingerprint(live)

    def restores(self, path: AttributePath, live: Raw, planned: Raw) -> bool:
        """Whether the plan does no more than to take back what the refresh found."""
        if not self.confirms(path, live, planned):
            return False
        if isinstance(path[-1], int) or (isinstance(live, list) and isinstance(planned, list)):
            return True
        recorded = value_at(self._states[0], path)
        is_unset = planned is None and not recorded and not isinstance(path[-1], Key)
        return is_unset or fingerprint(recorded) == fingerprint(planned)

    def _item_changes(self, path: AttributePath) -> tuple[Counter[object], Counter[object]]:
        if path not in self._items:
            self._items[path] = _lost_and_gained(*(value_at(state, path) for state in self._states))
        return self._items[path]


def _lost_and_gained(before: Raw, after: Raw) -> tuple[Counter[object], Counter[object]]:
    old, new = _counted(before), _counted(after)
    return old - new, new - old


def _within(few: Counter[object], many: Counter[object]) -> bool:
    # Unlike `<=`, this does not walk `many`.
    return all(count <= many[item] for item, count in few.items())


def _listed(block: Raw) -> list[Raw]:
    return [] if block is None else [block]


def _counted(items: Raw) -> Counter[object]:
    return Counter(map(fingerprint, items if isinstance(items, list) else ()))
