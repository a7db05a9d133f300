"""A piece with its folds made: the text that an edit works on, and the way back for its result."""

from array import array
from collections.abc import Sequence
from dataclasses import dataclass

from codemod.edit.folding import Fold
from codemod.edit.overlay import Overlay, Span
from codemod.edit.page import Page, Style
from codemod.edit.piece import History, Piece
from codemod.edit.splices import NEW, Origins


@dataclass(frozen=True, slots=True)
class Scope:
    """The part of a piece whose layout an edit follows. `head` replaces its first characters."""

    start: int
    end: int
    style: Style
    head: str = ""
    # How many nodes of a path lie outside.
    depth: int = 0


class Excerpt:
    def __init__(self, overlay: Overlay, history: History, scope: Scope, folds: Sequence[Fold]) -> None:
        self._overlay = overlay
        self._folds = folds
        starts = [(scope.start, 0), *((fold.end, fold.spill) for fold in folds)]
        ends = [*(fold.start for fold in folds), scope.end]
        self._spans = [Span(start, end, skip) for (start, skip), end in zip(starts, ends, strict=True)]
        self._parts = [overlay.read(span) for span in self._spans]
        text, origins, holes = self._parts[0][0], self._parts[0][1][:], []
        for fold, (shown, shown_origins) in zip(folds, self._parts[1:], strict=True):
            holes.append((len(text), len(text) + len(fold.stand_in)))
            text += fold.stand_in + shown
            origins += _origins(fold) + shown_origins
        self.before = Page(scope.head + text[len(scope.head) :], scope.style, tuple(holes))
        self.piece = Piece(overlay.original, self.before, origins, history)

    def result(self) -> tuple[Overlay, list[Span]]:
        """The overlay with the edit in it, and the spans that it changed."""
        page, overlay, changed = self.piece.page, self._overlay, []
        starts = [0, *(end for _, end in page.holes)]
        ends = [*(start for start, _ in page.holes), len(page.text)]
        for span, part, start, end in zip(self._spans, self._parts, starts, ends, strict=True):
            text, origins = page.text[start:end], self.piece.origins[start:end]
            if (text, origins) != part:
                overlay = overlay.written(span, text, origins)
                changed.append(span)
        return overlay, changed

    def cursor(self, position: int) -> tuple[int, int] | None:
        """A place on the page as an original offset, and a number of characters that are inserted there."""
        origins, start = self.piece.origins, position
        hole_ends = {end: fold for (_, end), fold in zip(self.piece.page.holes, self._folds, strict=True)}
        while start not in hole_ends and origins[start - 1] < 0:
            start -= 1
        if fold := hole_ends.get(start):
            return fold.end, fold.spill + position - start
        offset = origins[start - 1] + 1
        # Moved text is part of a patch, though it has origins.
        return (offset, position - start) if self._overlay.is_intact(offset - 1, offset) else None


def _origins(fold: Fold) -> Origins:
    origins = array("i", [NEW]) * len(fold.stand_in)
    if fold.closes:
        origins[-1] = fold.end - 1
    return origins
