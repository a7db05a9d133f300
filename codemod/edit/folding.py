"""Chooses what of a piece an edit need not see, and the short code that stands in for it.

A stand-in leaves the page valid, and the lines around it as they are. If an edit turns out to reach
one, it is made again with more in view.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from codemod.edit.cutting import Cut
from codemod.edit.focus import Focus, Item, item_at
from codemod.edit.overlay import Overlay
from codemod.edit.page import STAND_IN
from codemod.syntax import Block, Node, Object, Tuple
from codemod.syntax.patterns import regex

# In characters: less is not worth folding.
LEAST = 20

# A first line that leaves brackets open and closes none, or that starts a heredoc.
_HEAD = regex(r'((?:[^\n"#/<?)\]}]|"[^\n"\\$%#(\[{]*")*?)(?:[\[{]|(?<=\w)\(|(<<-?[\w-]+))[ \t]*\r?\n')
# To `terraform fmt`, a heredoc is one line unless an interpolation holds a line end.
_ONE_LINE_HEREDOC = regex(r'(?:[^$%]++|[$%](?!\{)|[$%]\{(?:[^{}\n"#/<]++|"[^{}\n"\\]*+")*+\})*+\Z')
_CLOSER_OF = {"(": ")", "[": "]", "{": "}"}
_ENDS = ("\n", "\r\n", ",\n", ",\r\n")


@dataclass(frozen=True, slots=True)
class Fold:
    """Hides original[start:end], and the first `spill` characters that were inserted at `end`."""

    start: int
    end: int
    stand_in: str
    spill: int = 0
    # Whether the stand-in ends with the closing bracket that the hidden text ends with.
    closes: bool = False


@dataclass(frozen=True, slots=True)
class Holder:
    """A body, an object or a list. At the top level of HCL, the brackets lie outside the text."""

    items: Sequence[Item]
    start: int
    closer: int
    kind: type[Block | Object | Tuple]
    is_json: bool

    @classmethod
    def of(cls, node: Node | None, cut: Cut) -> "Holder | None":
        """None stands for the top level."""
        text, is_json = cut.document.text, cut.document.is_json
        if node is None and is_json:
            return cls(cut.items, text.index("{"), text.rindex("}"), Object, is_json)
        if node is None:
            return cls(cut.items, cut.start - 1, cut.end, Block, is_json)
        if isinstance(node, Block):
            return cls(node.body.items, node.start, node.end - 1, Block, is_json)
        if isinstance(node, Object | Tuple):
            return cls(node.items, node.start, node.end - 1, type(node), is_json)
        return None

    def stand_in(self, number: int = 0) -> str:
        """An item. Those of one body need different numbers."""
        name = f'"{STAND_IN}{number}"' if self.is_json else f"{STAND_IN}{number}"
        return name if self.kind is Tuple else name + (": 0" if self.is_json else " = 0")

    def separator(self, line_break: str) -> str:
        has_commas = self.is_json or self.kind is Tuple
        return "," * has_commas + line_break if line_break else ", "


class Folder:
    """If `tight`, whole runs of items are folded. Otherwise only the inner lines of each item are."""

    def __init__(self, cut: Cut, overlay: Overlay, tight: bool) -> None:
        self._cut = cut
        self._overlay = overlay
        self._text = overlay.original
        self._tight = tight

    def around(self, focus: Focus, depth: int) -> Iterator[Fold]:
        """The folds beside the path, from a depth on, and those of the items that the edit does not open."""
        nodes = (None, *focus.path)
        for node, inner in zip(nodes[depth:-1], focus.path[depth:], strict=True):
            if holder := self.holder(node):
                index = item_at(holder.items, inner.start)
                assert index is not None
                yield from self.items(holder, 0, index)
                yield from self.items(holder, index + 1, len(holder.items))
        if focus.opens and (holder := self.holder(focus.node)):
            runs = [
                (run, self.run(holder, run.start, run.stop)) for run in focus.skips if run and self._tight
            ]
            hidden = {index for run, fold in runs if fold for index in run}
            yield from (fold for _, fold in runs if fold)
            shown = [item for index, item in enumerate(holder.items) if index not in hidden]
            yield from self.insides([item for item in shown if not focus.opens(item)])

    def holder(self, node: Node | None) -> Holder | None:
        """None unless the node's items are still those of the original, and those that were added."""
        holder = Holder.of(node, self._cut)
        return None if holder is None or holder.closer in self._overlay.rebuilt else holder

    def items(self, holder: Holder, first: int, stop: int) -> Iterator[Fold]:
        if self._tight and stop == len(holder.items) > first and holder.closer == self._overlay.end:
            # With no closer to run up to, the last item stays.
            yield from self.items(holder, first, stop - 1)
            first = stop - 1
        elif first < stop and self._tight and (fold := self.run(holder, first, stop)):
            yield fold
            return
        yield from self.insides(holder.items[first:stop])

    def run(self, holder: Holder, first: int, stop: int) -> Fold | None:
        """One stand-in for several items. It reaches to the next item, or takes in the closer."""
        closes = stop == len(holder.items)
        start, end = holder.items[first].start, holder.closer if closes else holder.items[stop].start
        if end - start < LEAST and not self._overlay.within(start, end + closes):
            return None
        before, after = line_break_before(self._text, start), line_break_before(self._text, end)
        if not (after and (before or start == self._overlay.start)):
            if not self._is_one_line(holder):
                return None
            after = ""
        if not (self._is_boundary(start, before) and self._is_boundary(end, after, closes)):
            return None
        if closes:
            return Fold(start, end + 1, holder.stand_in(first) + after + self._text[end], closes=True)
        return Fold(start, end, holder.stand_in(first) + holder.separator(after))

    def insides(self, items: Sequence[Item]) -> Iterator[Fold]:
        for item in items:
            if item.end - item.start >= LEAST and (fold := self._inside(item)):
                yield fold

    def _inside(self, item: Item) -> Fold | None:
        """All but the first line of an item. The last line stands in."""
        text, overlay = self._text, self._overlay
        last = text.rfind("\n", item.start, item.end) + 1
        head = _HEAD.match(text, item.start, last) if last else None
        if not head or not text.startswith(_ENDS, item.end) or item.end - 1 in overlay.rebuilt:
            return None
        if not (overlay.is_intact(item.start, head.end()) and overlay.is_intact(last, item.end)):
            return None
        opened = "".join([_CLOSER_OF[char] for char in reversed(head[0]) if char in _CLOSER_OF])
        if head[2]:
            is_plain = _ONE_LINE_HEREDOC.match(text, head.end(), last)
            if opened or not is_plain or not overlay.is_intact(item.start, item.end):
                return None
        elif text[last : item.end].lstrip(" \t") != opened:
            return None
        return Fold(head.end(), item.end, text[last : item.end], closes=True)

    def _is_one_line(self, holder: Holder) -> bool:
        is_whole = holder.kind is not Block and holder.closer not in self._overlay.broken
        return is_whole and self._text.find("\n", holder.start, holder.closer) < 0

    def _is_boundary(self, offset: int, line_break: str, is_closer: bool = False) -> bool:
        """Whether what leads up to an item or a closer is as in the original."""
        if not line_break:
            return self._overlay.is_intact(offset - (not is_closer), offset + is_closer)
        line = offset - len(line_break.lstrip("\r\n"))
        return self._overlay.is_intact(line - 1, line) and self._overlay.is_intact(line, offset + is_closer)


def line_break_before(text: str, offset: int) -> str:
    """The line end and the indent before an offset, or nothing if there is code between."""
    start = offset
    while start and text[start - 1] in " \t":
        start -= 1
    if not text.endswith("\n", 0, start):
        return ""
    return text[start - 1 - text.endswith("\r\n", 0, start) : offset]
