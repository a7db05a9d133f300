"""Unified diffs that `git apply` takes byte for byte.

difflib is quadratic on long files full of equal lines, and its matches are not the longest.
"""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from io import BytesIO
from typing import NamedTuple

_CONTEXT = 3
_NEEDS_ESCAPE = re.compile(rb'["\\]|[^ -~]')
_HEADING = re.compile(rb"[A-Za-z_][ -~]{0,119}")


# A search for the shortest diff costs the square of its length, so it stops here.
_SEARCH_LIMIT = 200

Lines = Sequence[bytes]


class ChangedLines(NamedTuple):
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


def unified_diff(name: str, before: bytes | None, after: bytes | None) -> bytes:
    """The patch for one file, empty if nothing changed. `name` uses "/"; None stands for no file.

    There is no `diff --git` line: with one, git reads names from the repository's root, and in a
    subfolder skips the patch without a word.
    """
    old, new = BytesIO(before or b"").readlines(), BytesIO(after or b"").readlines()
    if old == new:
        return b""
    output = [b"--- %s\n" % _label("a/" + name, before), b"+++ %s\n" % _label("b/" + name, after)]
    heading, searched = b"", 0
    for hunk in _hunks(differences(old, new)):
        start = max(hunk[0].old_start - _CONTEXT, 0)
        heading, searched = _heading(old[searched:start]) or heading, start
        output.extend(_hunk_lines(old, new, hunk, heading))
    return b"".join(output)


def _label(name: str, data: bytes | None) -> bytes:
    if data is None:
        return b"/dev/null"
    raw = name.encode("utf-8", "surrogateescape")
    escaped = _NEEDS_ESCAPE.sub(lambda m: b"\\" + m[0] if m[0] in b'"\\' else b"\\%03o" % m[0][0], raw)
    # The tab tells where a name with spaces ends.
    return (raw if escaped == raw else b'"%s"' % escaped) + (b"\t" if b" " in raw else b"")


def _hunks(changes: list[ChangedLines]) -> list[list[ChangedLines]]:
    hunks = [[changes[0]]]
    for change in changes[1:]:
        if change.old_start - hunks[-1][-1].old_end > 2 * _CONTEXT:
            hunks.append([])
        hunks[-1].append(change)
    return hunks


def _heading(lines: Lines) -> bytes:
    """The last line that starts a top-level item, to tell the reader where a hunk is."""
    return next(
        (b" " + match[0].rstrip() for line in reversed(lines) if (match := _HEADING.match(line))), b""
    )


def _hunk_lines(old: Lines, new: Lines, hunk: list[ChangedLines], heading: bytes) -> Iterator[bytes]:
    first, last = hunk[0], hunk[-1]
    lead, tail = min(_CONTEXT, first.old_start), min(_CONTEXT, len(old) - last.old_end)
    old_range = _range(first.old_start - lead, last.old_end + tail)
    new_range = _range(first.new_start - lead, last.new_end + tail)
    yield b"@@ -%s +%s @@%s\n" % (old_range, new_range, heading)
    position = first.old_start - lead
    for change in hunk:
        yield from _marked(b" ", old[position : change.old_start])
        yield from _marked(b"-", old[change.old_start : change.old_end])
        yield from _marked(b"+", new[change.new_start : change.new_end])
        position = change.old_end
    yield from _marked(b" ", old[position : position + tail])


def _range(start: int, end: int) -> bytes:
    count = end - start
    return b"%d" % end if count == 1 else b"%d,%d" % (start + 1 if count else start, count)


def _marked(mark: bytes, lines: Lines) -> Iterator[bytes]:
    for line in lines:
        yield mark + line + (b"" if line.endswith(b"\n") else b"\n\\ No newline at end of file\n")


def differences(old: Lines, new: Lines) -> list[ChangedLines]:
    """A shortest diff. A long one is first cut at the lines that occur once in each text."""
    whole = ChangedLines(0, len(old), 0, len(new))
    trail = _search(old, new, whole)
    if (trail.old_end, trail.new_end) == (len(old), len(new)):
        steps = _steps(trail)
    else:
        steps = [step for gap in _gaps(old, new) for step in _cross(old, new, gap)]
    joined: list[ChangedLines] = []
    for step in steps:
        if joined and (joined[-1].old_end, joined[-1].new_end) == (step.old_start, step.new_start):
            joined[-1] = joined[-1]._replace(old_end=step.old_end, new_end=step.new_end)
        else:
            joined.append(step)
    return joined


def _cross(old: Lines, new: Lines, gap: ChangedLines) -> Iterator[ChangedLines]:
    while gap.old_start < gap.old_end and gap.new_start < gap.new_end:
        trail = _search(old, new, gap)
        yield from _steps(trail)
        gap = gap._replace(old_start=trail.old_end, new_start=trail.new_end)
    if gap.old_start < gap.old_end or gap.new_start < gap.new_end:
        yield gap


def _search(old: Lines, new: Lines, gap: ChangedLines) -> _Trail:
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


def _steps(trail: _Trail) -> list[ChangedLines]:
    steps = []
    while previous := trail.previous:
        steps.append(ChangedLines(previous.old_end, trail.old_start, previous.new_end, trail.new_start))
        trail = previous
    return steps[::-1]


def _gaps(old: Lines, new: Lines) -> Iterator[ChangedLines]:
    """The stretches between anchors that differ."""
    x = y = 0
    for i, j in [*_anchors(old, new), (len(old), len(new))]:
        if old[x:i] != new[y:j]:
            yield ChangedLines(x, i, y, j)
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
