"""Loops that every layer needs, and that the standard library lacks."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import TypeVar

_K = TypeVar("_K")
_V = TypeVar("_V")


def grouped(pairs: Iterable[tuple[_K, _V]]) -> dict[_K, list[_V]]:
    """The values of each key. Keys and values keep their order, and any other key has none."""
    groups: dict[_K, list[_V]] = defaultdict(list)
    for key, value in pairs:
        groups[key].append(value)
    return groups


def reachable(start: _V, neighbours: Callable[[_V], Iterable[_V]]) -> list[_V]:
    """The start and all that it leads to, each once, the nearest first."""
    found, seen = [start], {start}
    for each in found:
        fresh = [other for other in dict.fromkeys(neighbours(each)) if other not in seen]
        seen.update(fresh)
        found += fresh
    return found
