"""One piece of a file with the edits that it has had. Each edit sees as little of it as will do.

`focus` says what an edit must see, `folding` and `tails` hide the rest, `excerpt` makes a page of what
is left, and the result goes into the `overlay`. The operations and the checks know only the page.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from codemod.edit import intents
from codemod.edit.checks import check
from codemod.edit.cutting import Cut
from codemod.edit.errors import EditError
from codemod.edit.excerpt import Excerpt, Scope
from codemod.edit.focus import Focus, focus_of
from codemod.edit.folding import Fold, Folder, Holder
from codemod.edit.narrowing import entry_scope, line_scope, plain_swap
from codemod.edit.operations import identity_of, perform
from codemod.edit.overlay import Overlay, Span
from codemod.edit.page import STAND_IN, Page
from codemod.edit.piece import History
from codemod.edit.splices import Replacement, Splice, identity, traced
from codemod.edit.tails import Tail, key_of, next_tail, tail_folds
from codemod.syntax import Attribute, Block, ParseError, Site
from codemod.syntax.errors import Fault


@dataclass(frozen=True, slots=True)
class Workpiece:
    cut: Cut
    overlay: Overlay
    history: History = field(default_factory=History)
    # By the start of the list or object.
    tails: Mapping[int, Tail] = field(default_factory=dict)
    # Whether every edit so far has kept within one entry of a map.
    is_narrow: bool = True

    @classmethod
    def of(cls, cut: Cut) -> "Workpiece":
        return cls(cut, Overlay(cut.document.text, cut.start, cut.end))

    @property
    def page(self) -> Page:
        return Page(self.overlay.text(self.cut.start, self.cut.end), self.cut.style)

    def edited(
        self, edit: intents.Edit, is_target: Callable[[Attribute | Block], bool]
    ) -> tuple["Workpiece", list[Span]]:
        """The piece after an edit, and the spans that changed. Only a view with no folds may refuse it."""
        focus = focus_of(self.cut, edit)
        entry = entry_scope(self.cut, focus.path, edit) if self.is_narrow else None
        if swap := plain_swap(self.cut, self.overlay, self.history, edit):
            return self._swapped(swap, is_narrow=entry is not None)
        scope = self._with_opening(entry or Scope(self.cut.start, self.cut.end, self.cut.style))

        def attempt(part: Scope, folds: Sequence[Fold]) -> tuple[Workpiece, list[Span]]:
            excerpt = Excerpt(self.overlay, self.history, part, folds)
            perform(excerpt.piece, edit)
            is_inner = entry is not None or part is not scope
            check(excerpt.before, excerpt.piece.page, lambda item: is_inner or is_target(item))
            return self._after(excerpt, focus, is_narrow=entry is not None)

        for view in self._views(edit, focus, scope):
            with suppress(EditError, ParseError, Fault):
                return attempt(*view)
        return attempt(scope, ())

    def _swapped(self, swap: Replacement, is_narrow: bool) -> tuple["Workpiece", list[Span]]:
        start, end, text = swap
        span = Span(start, end)
        origins = traced(identity(start, end), [Splice(0, end - start, text)])
        overlay = self.overlay.written(span, text, origins).rebuilding(start, end)
        history = self.history.claiming(start, end, (text,))
        return Workpiece(self.cut, overlay, history, self.tails, is_narrow), [span]

    def _views(self, edit: intents.Edit, focus: Focus, scope: Scope) -> Iterator[tuple[Scope, list[Fold]]]:
        """The ways to see less than the whole scope, the tightest first."""
        if line := line_scope(self.cut, self.overlay, focus.path, edit):
            yield line, []
        key = key_of(focus, scope.style.is_json)
        # An edit that names a stand-in would take it for real.
        if STAND_IN in f"{identity_of(edit)}{key}":
            return
        tried: list[Fold] = []
        for tight in (True, False):
            folder = Folder(self.cut, self.overlay, tight)
            folds = list(folder.around(focus, scope.depth))
            if tight and focus.adds is not None:
                folds += tail_folds(folder, self.overlay, focus, self.tails.get(_place(focus)), key)
            folds.sort(key=lambda fold: fold.start)
            if folds and folds != tried:
                tried = folds
                yield scope, folds

    def _after(self, excerpt: Excerpt, focus: Focus, is_narrow: bool) -> tuple["Workpiece", list[Span]]:
        overlay, changed = excerpt.result()
        node, tails = focus.node, self.tails
        if focus.rebuilds:
            bounds = (node.start, node.end) if node else (overlay.start - 1, overlay.end + 1)
            overlay = overlay.rebuilding(*bounds)
        if focus.adds is not None and (holder := Holder.of(node, self.cut)):
            site = Site(self.cut.document, node) if node else None
            if tail := next_tail(excerpt, overlay, holder, site, tails.get(_place(focus))):
                tails = {**tails, _place(focus): tail}
        return Workpiece(self.cut, overlay, excerpt.piece.history, tails, is_narrow), changed

    def _with_opening(self, scope: Scope) -> Scope:
        """New JSON follows the habits of the whole scope, whatever is folded."""

        def read(length: int) -> tuple[str, bool]:
            end = min(scope.start + length, scope.end)
            return self.overlay.text(scope.start, end), end == scope.end

        return replace(scope, style=replace(scope.style, opening=read)) if scope.style.is_json else scope


def _place(focus: Focus) -> int:
    return focus.node.start if focus.node else -1
