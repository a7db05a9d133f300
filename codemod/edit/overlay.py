"""The edited text of a piece, kept as patches over the original so that any part can be read alone."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from operator import attrgetter, itemgetter

from codemod.edit.splices import Origins, Replacement, identity, spliced

_START = itemgetter(0)
_PATCH_START = attrgetter("start")


@dataclass(frozen=True, slots=True)
class Patch:
    """What stands in the place of original[start:end]."""

    start: int
    end: int
    text: str
    origins: Origins


@dataclass(frozen=True, slots=True)
class Span:
    """The present text of original[start:end], with what was inserted at `start`, less `skip` characters."""

    start: int
    end: int
    skip: int = 0


@dataclass(frozen=True, slots=True)
class Ranges:
    """Open ranges, of which any two are apart or nested. Only the outermost are kept."""

    bounds: tuple[tuple[int, int], ...] = ()

    def __contains__(self, offset: int) -> bool:
        index = bisect_left(self.bounds, offset, key=_START)
        return index > 0 and offset < self.bounds[index - 1][1]

    def adding(self, start: int, end: int) -> "Ranges":
        first = bisect_right(self.bounds, start, key=_START)
        if first and end <= self.bounds[first - 1][1]:
            return self
        first, last = (bisect_left(self.bounds, offset, key=_START) for offset in (start, end))
        return Ranges((*self.bounds[:first], (start, end), *self.bounds[last:]))


@dataclass(frozen=True, slots=True)
class Overlay:
    """Stands for original[start:end]. What is inserted at `end` is part of it."""

    original: str
    start: int
    end: int
    patches: tuple[Patch, ...] = ()
    # Where the original tree no longer tells how the text is built.
    rebuilt: Ranges = Ranges()
    # The original lines into which a line end has been put.
    broken: Ranges = Ranges()

    def within(self, start: int, end: int) -> tuple[Patch, ...]:
        """The patches that start in a range."""
        return self.patches[self._slice(start, end)]

    def is_intact(self, start: int, end: int) -> bool:
        """Whether no character of a range is patched, and nothing is inserted between them."""
        index = self._index(end)
        return not index or self.patches[index - 1].end <= start

    def text(self, start: int, end: int) -> str:
        """It runs on to the end of a patch that starts in the range."""
        patches = self.within(start, end)
        if not patches:
            return self.original[start:end]
        moved = (Replacement(each.start - start, each.end - start, each.text) for each in patches)
        return spliced(self.original[start:end], moved)

    def read(self, span: Span) -> tuple[str, Origins]:
        origins, position = identity(0, 0), span.start
        for patch in self.within(span.start, span.end):
            origins += identity(position, patch.start)
            origins += patch.origins
            position = patch.end
        origins += identity(position, span.end)
        return self.text(span.start, span.end)[span.skip :], origins[span.skip :]

    def written(self, span: Span, text: str, origins: Origins) -> "Overlay":
        place = self._slice(span.start, span.end)
        new = list(_patches(span, text, origins))
        broken = self._with_broken_lines(new)
        if span.skip:
            old = self.patches[place.start]
            rest = new.pop(0) if new and new[0].start == span.start else None
            kept = Patch(span.start, span.start, old.text[: span.skip], old.origins[: span.skip])
            new.insert(0, _joined(kept, rest) if rest else kept)
        patches = self.patches[: place.start] + tuple(new) + self.patches[place.stop :]
        return Overlay(self.original, self.start, self.end, patches, self.rebuilt, broken)

    def rebuilding(self, start: int, end: int) -> "Overlay":
        rebuilt = self.rebuilt.adding(start, end)
        return Overlay(self.original, self.start, self.end, self.patches, rebuilt, self.broken)

    def replacements(self) -> Iterator[Replacement]:
        for patch in self.patches:
            if self.original[patch.start : patch.end] != patch.text:
                yield Replacement(patch.start, patch.end, patch.text)

    def _with_broken_lines(self, patches: Iterable[Patch]) -> Ranges:
        broken, text = self.broken, self.original
        for patch in patches:
            if "\n" in patch.text and patch.start not in broken:
                end = text.find("\n", patch.start)
                broken = broken.adding(text.rfind("\n", 0, patch.start), len(text) if end < 0 else end)
        return broken

    def _index(self, offset: int) -> int:
        return bisect_left(self.patches, offset, key=_PATCH_START)

    def _slice(self, start: int, end: int) -> slice:
        return slice(self._index(start), self._index(end) if end < self.end else len(self.patches))


def _patches(span: Span, text: str, origins: Origins) -> Iterator[Patch]:
    expected, written = span.start, 0
    for position, origin in enumerate(chain(origins, [span.end])):
        if origin < expected:
            continue
        if origin > expected or position > written:
            yield Patch(expected, origin, text[written:position], origins[written:position])
        expected, written = origin + 1, position + 1


def _joined(first: Patch, second: Patch) -> Patch:
    return Patch(first.start, second.end, first.text + second.text, first.origins + second.origins)
