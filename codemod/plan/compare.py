"""Finds the narrowest differences between a resource's two sides. Both formats go through here."""

from typing import NamedTuple

from codemod.plan.drift import Drift
from codemod.plan.model import Action, AttributeChange, Hidden, PlanValue, ResourceChange
from codemod.plan.pairing import pair_blocks
from codemod.plan.raw import Opaque, Raw, RawChange, ShownDict, ShownList, check_depth, is_partial, is_unset
from codemod.plan.screen import Screen
from codemod.plan.unvetted import Setting, mark, setting_of
from codemod.syntax import AttributePath, Key


def compare(raw: RawChange, screen: Screen) -> ResourceChange:
    screen.marked = raw.marked
    comparison = _Comparison(raw, screen)
    if raw.action in (Action.UPDATE, Action.REPLACE):
        comparison.entries(raw.before, raw.after, _Place((), exact=True, guarded=False), is_block=True)
    live = screen.show_entries(raw.before, guarded=False, is_block=True, depth=0)
    return ResourceChange(raw.address, raw.action, tuple(comparison.changes), live, raw.reason)


class _Place(NamedTuple):
    path: AttributePath
    exact: bool
    guarded: bool
    # Set within a free-form map.
    setting: Setting | None = None


class _Comparison:
    def __init__(self, raw: RawChange, screen: Screen) -> None:
        self.changes: list[AttributeChange] = []
        self._raw = raw
        self._screen = screen
        self._drift = Drift(*raw.drift) if raw.drift else None
        self._forcing = set(raw.replace_paths)
        self._around_forcing = {path[:end] for path in self._forcing for end in range(1, len(path) + 1)}

    def entries(self, live: Raw, planned: Raw, place: _Place, *, is_block: bool) -> None:
        check_depth(len(place.path))
        # The planned side comes first, so that a key is a Key if either side shows it as one.
        names = [name for name in {**planned, **live} if live.get(name) != planned.get(name)]
        are_keys = not is_block and _is_map(live, place.path) and _is_map(planned, place.path)
        for name in sorted(names):
            old, new = live.get(name), planned.get(name)
            if is_block:
                old, new = (None if side == "" else side for side in (old, new))
            guarded = any(
                self._screen.guards(name, side, place.guarded, is_block) for side in (live, planned)
            )
            step = Key(name) if are_keys else name
            if old != new:
                setting = setting_of(name, live, place.setting, is_block=is_block)
                self._values(old, new, _Place((*place.path, step), place.exact, guarded, setting))

    def _values(self, live: Raw, planned: Raw, place: _Place) -> None:
        old, new = _or_empty(live, like=planned), _or_empty(planned, like=live)
        if isinstance(old, dict) and isinstance(new, dict) and not self._has_secret_key(old, new):
            self.entries(old, new, place, is_block=False)
        elif not isinstance(old, list) or not isinstance(new, list):
            self._record(live, planned, place)
        elif _are_blocks(old) and _are_blocks(new):
            self._blocks(old, new, place)
        else:
            self._record(old, new, place)

    def _blocks(self, live: list[Raw], planned: list[Raw], place: _Place) -> None:
        count = len(self.changes)
        all_shown = not any(isinstance(side, ShownList) and side.partial for side in (live, planned))
        pairs = pair_blocks(live, planned, alone=all_shown and len(live) == len(planned) == 1)
        exact = place.exact and all_shown
        for index, block in enumerate(live):
            here = place._replace(path=(*place.path, index), exact=exact and pairs.get(index, index) == index)
            if index not in pairs:
                self._record(block, None, here)
            elif self._has_secret_key(block, planned[pairs[index]]):
                self._record(block, planned[pairs[index]], here)
            elif block != planned[pairs[index]]:
                self.entries(block, planned[pairs[index]], here, is_block=True)
        for index in sorted(set(range(len(planned))).difference(pairs.values())):
            self._record(None, planned[index], place._replace(path=(*place.path, index), exact=exact))
        if len(self.changes) == count and any(old != new for old, new in pairs.items()):
            self._record(live, planned, place)  # only the order differs

    def _has_secret_key(self, live: Raw, planned: Raw) -> bool:
        return self._screen.has_secret_key(live) or self._screen.has_secret_key(planned)

    def _record(self, live: Raw, planned: Raw, place: _Place) -> None:
        path, drift = place.path, self._drift
        forces = bool(self._forcing) and self._forces(path, is_noise=not live and not planned)
        self.changes.append(
            AttributeChange(
                path,
                mark(self._show(live, place), place.setting, path[-1]),
                self._show(planned, place),
                forces_replacement=forces,
                partial=is_partial(live) or is_partial(planned),
                exact_position=place.exact,
                confirmed_drift=drift is not None and drift.confirms(path, live, planned),
                restores=drift is not None and drift.restores(path, live, planned),
                recomputed=self._raw.action is Action.REPLACE and not forces and _is_unknown(planned),
            )
        )

    def _show(self, value: Raw, place: _Place) -> PlanValue:
        is_block = isinstance(place.path[-1], int)
        return self._screen.show(_without_unset(value, is_block), place.guarded, is_block, len(place.path))

    def _forces(self, path: AttributePath, *, is_noise: bool) -> bool:
        if path in self._around_forcing:
            return True
        return not is_noise and any(path[:end] in self._forcing for end in range(1, len(path)))


def _or_empty(value: Raw, *, like: Raw) -> Raw:
    """An absent list or map is an empty one when it faces one with content."""
    if value is None and like and isinstance(like, list | dict):
        return [] if isinstance(like, list) else {}
    return value


def _is_unknown(value: Raw) -> bool:
    if isinstance(value, dict):
        # Older versions show an unknown block as a new one, with nothing known in it.
        shown = [item for item in value.values() if item and not isinstance(item, Opaque)]
        return bool(shown) and all(item is Hidden.UNKNOWN for item in shown)
    return (value.content if isinstance(value, Opaque) else value) is Hidden.UNKNOWN


def _are_blocks(items: list[Raw]) -> bool:
    return (isinstance(items, ShownList) and items.of_blocks) or all(isinstance(i, dict) for i in items)


def _is_map(entries: dict[str, Raw], path: AttributePath) -> bool:
    """Text quotes a map's keys. JSON has no such sign, but an object lists its unset attributes as null."""
    if isinstance(entries, ShownDict):
        return all(isinstance(name, Key) for name in entries)
    return path != ("timeouts",) and not any(
        v is None or isinstance(v, dict | list) for v in entries.values()
    )


def _without_unset(value: Raw, is_block: bool) -> Raw:
    """Trim whole blocks to what plan text shows of them."""
    if isinstance(value, list):
        return [_without_unset(item, is_block=True) for item in value]
    if isinstance(value, dict) and is_block:
        return {name: _without_unset(v, is_block=False) for name, v in value.items() if not is_unset(v)}
    return value
