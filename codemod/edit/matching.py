"""Finds the lines that two texts share.

difflib is quadratic on long files full of equal lines, and its matches are not the longest.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

# A search for the shortest diff costs the square of its length, so it stops here.
_SEARCH_LIMIT = 200

Lines = Sequence[bytes]


class Difference(NamedTuple):
    """old[old_start:old_end] became new[new_start:new_end]."""

    old_start: int
    old_end: int
    new_start: int
    new_end: int


class _Trail(NamedTuple):
    """A way through both texts: where its last step landed, and how far equal lines then led."""

    old_start: int
    new_start: int
    old_end: int
    new_end: int
    previous: "_Trail | None"


def differences(old: Lines, new: Lines) -> list[Difference]:
    """A shortest diff. A long one is first cut at the lines that occur once in each text."""
    whole = Difference(0, len(old), 0, len(new))
    trail = _search(old, new, whole)
    if (trail.old_end, trail.new_end) == (len(old), len(new)):
        steps = _steps(trail)
    else:
        steps = [step for gap in _gaps(old, new) for step in _cross(old, new, gap)]
    joined: list[Difference] = []
    for step in steps:
        if joined and (joined[-1].old_end, joined[-1].new_end) == (step.old_start, step.new_start):
            joined[-1] = joined[-1]._replace(old_end=step.old_end, new_end=step.new_end)
        else:
            joined.append(step)
    return joined


def _cross(old: Lines, new: Lines, gap: Difference) -> Iterator[Difference]:
    while gap.old_start < gap.old_end and gap.new_start < gap.new_end:
        trail = _search(old, new, gap)
        yield from _steps(trail)
        gap = gap._replace(old_start=trail.old_end, new_start=trail.new_end)
    if gap.old_start < gap.old_end or gap.new_start < gap.new_end:
        yield gap


def _search(old: Lines, new: Lines, gap: Difference) -> _Trail:
    """Myers's greedy search: the trail that crosses the gap, or else the one that got furthest."""

    def follow(x: int, y: int, previous: _Trail | None) -> _Trail:
        i, j = x, y
        while i < gap.old_end and j < gap.new_end and old[i] == new[j]:
            i += 1
            j += 1
        return _Trail(x, y, i, j, previous)

    trails = [follow(gap.old_start, gap.new_start, None)]
    for _ in range(_SEARCH_LIMIT):
        landings: dict[int, tuple[int, int, _Trail]] = {}
        for trail in trails:
            if (trail.old_end, trail.new_end) == (gap.old_end, gap.new_end):
                return trail
            for x, y in ((trail.old_end, trail.new_end + 1), (trail.old_end + 1, trail.new_end)):
                best = landings.get(x - y)
                if x <= gap.old_end and y <= gap.new_end and (best is None or x >= best[0]):
                    landings[x - y] = (x, y, trail)
        trails = [follow(*landing) for landing in landings.values()]
    return max(trails, key=lambda trail: trail.old_end + trail.new_end)


def _steps(trail: _Trail) -> list[Difference]:
    steps = []
    while previous := trail.previous:
        steps.append(Difference(previous.old_end, trail.old_start, previous.new_end, trail.new_start))
        trail = previous
    return steps[::-1]


def _gaps(old: Lines, new: Lines) -> Iterator[Difference]:
    """The stretches between anchors that differ."""
    x = y = 0
    for i, j in [*_anchors(old, new), (len(old), len(new))]:
        if old[x:i] != new[y:j]:
            yield Difference(x, i, y, j)
        x, y = i + 1, j + 1


def _anchors(old: Lines, new: Lines) -> list[tuple[int, int]]:
    """The longest sequence of lines that are unique in both texts and in the same order."""
    in_old, in_new = Counter(old), Counter(new)
    places = {line: j for j, line in enumerate(new) if in_new[line] == 1 and in_old[line] == 1}
    sources = {places[line]: i for i, line in enumerate(old) if line in places}
    tails: list[int] = []
    links = {}
    for j in sources:
        length = bisect_left(tails, j)
        links[j] = tails[length - 1] if length else -1
        tails[length : length + 1] = [j]
    anchors = []
    j = tails[-1] if tails else -1
    while j >= 0:
        anchors.append((sources[j], j))
        j = links[j]
    return anchors[::-1]
