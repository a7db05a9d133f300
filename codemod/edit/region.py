"""The part of a file that an edit works on, and where the nodes of the original text have gone."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeVar, cast

from codemod.edit.alignment import repaired
from codemod.edit.errors import Conflict
from codemod.edit.splices import (
    Origins,
    Replacement,
    Splice,
    identity,
    in_order,
    position_of,
    predecessor,
    replacements,
    successor,
    traced,
)
from codemod.edit.text import FileStyle, Layout, layout_of
from codemod.syntax import Attribute, Block, Node, Object, ObjectItem, Site, Tuple, walk

_Node = TypeVar("_Node", bound=Node)
_Words = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class History:
    """What earlier edits have done that the text does not show. Spans are those of the original."""

    # In order: the value that an edit has given to a span, even if it is the value that the span had.
    claims: tuple[tuple[int, int, _Words], ...] = ()
    # The start of each list that was given an order.
    ordered: frozenset[int] = frozenset()
    # The span of each block that was made dynamic, and the name of its iterator.
    iterators: frozenset[tuple[int, int, str]] = frozenset()

    def claim_on(self, start: int, end: int) -> _Words | None:
        index = bisect_left(self.claims, (start, end))
        return next((value for *span, value in self.claims[index : index + 1] if span == [start, end]), None)

    def has_claim_within(self, start: int, end: int) -> bool:
        claims = self.claims[bisect_left(self.claims, (start,)) : bisect_left(self.claims, (end,))]
        return any(last <= end for _, last, _ in claims)

    def claiming(self, start: int, end: int, value: _Words) -> "History":
        first, stop = bisect_left(self.claims, (start, end)), bisect_left(self.claims, (start, end + 1))
        return replace(self, claims=self.claims[:first] + ((start, end, value),) + self.claims[stop:])  # noqa: RUF005


class Addition(NamedTuple):
    """A new item that is not in the text yet, for the list or object that starts at `holder`."""

    holder: int
    # Equal for two additions of which the holder can have only one.
    name: str | tuple[str | int, ...]
    code: str
    # For an entry of `ignore_changes`: the comment that it goes under, which may be empty.
    comment: str | None = None


@dataclass(eq=False, repr=False, slots=True)
class Region:
    """Stands for original[start:end]. `origins` has an entry for each character of its present text."""

    original: str
    start: int
    end: int
    layout: Layout
    origins: Origins
    history: History = History()
    # Code before and after the text, which makes one value of a map readable by itself.
    head: str = ""
    foot: str = ""
    is_edited: bool = False
    additions: tuple[Addition, ...] = ()

    @classmethod
    def of(
        cls, original: str, start: int, end: int, style: FileStyle, head: str = "", foot: str = ""
    ) -> "Region":
        added = [Splice(0, 0, head), Splice(end - start, end - start, foot)]
        layout = layout_of(head + original[start:end] + foot, style)
        return cls(original, start, end, layout, traced(identity(start, end), added), History(), head, foot)

    def content(self) -> tuple[str, Origins]:
        """Without the head and the foot."""
        own = slice(len(self.head), len(self.origins) - len(self.foot))
        return self.layout.text[own], self.origins[own]

    def replacements(self) -> Iterator[Replacement]:
        return replacements(self.original, self.start, self.end, *self.content())

    def absorb(self, parts: Iterable["Region"]) -> None:
        """Take over the edits of smaller regions, which lie in order in this untouched one."""
        texts: list[str] = []
        origins, position, histories = identity(0, 0), self.start, []
        for part in parts:
            text, own = part.content()
            texts += (self.original[position : part.start], text)
            origins += identity(position, part.start) + own
            position = part.end
            histories.append(part.history)
        self.layout = Layout("".join(texts) + self.original[position : self.end], self.layout.style)
        self.origins = origins + identity(position, self.end)
        self.history = History(
            tuple(claim for each in histories for claim in each.claims),
            frozenset(start for each in histories for start in each.ordered),
        )

    def splice(self, splices: Iterable[Splice]) -> None:
        ordered, self.is_edited = in_order(splices), True
        self.layout, rounds = repaired(self.layout, ordered)
        for batch in (ordered, *rounds):
            self.origins = traced(self.origins, batch)

    def rearrange(self, splices: Iterable[Splice], node: _Node) -> _Node:
        """Apply splices that change only the layout, and return what a node has become."""
        index = self._nodes().index(node)
        self.splice(splices)
        return cast(_Node, self._nodes()[index])

    def find(self, site: Site[_Node]) -> _Node:
        """The present form of an original node. Raises Conflict if it is gone."""
        old = site.node
        # A block is known by its closer, since wrapping rewrites its header; a pair, by its name.
        by_closer = isinstance(old, Block | Tuple | Object)
        anchor = position_of(self.origins, old.end - 1 if by_closer else old.start)
        if anchor < 0 and isinstance(old, Attribute | ObjectItem):
            anchor = position_of(self.origins, successor(old.start))
        for node in reversed(list(self.layout.nodes_at(anchor))):
            if type(node) is type(old) and (
                (isinstance(node, Attribute | ObjectItem) and node.start == anchor)
                or (node.end == anchor + 1 if by_closer else self._span(node) == (old.start, old.end))
            ):
                return node
        raise Conflict("an earlier edit has replaced or removed this code")

    def origins_in(self, node: Node) -> set[int]:
        """The original offsets of a node's characters, and of those that its new code replaced."""
        return {predecessor(origin) for origin in self.origins[node.start : node.end]}

    def is_untouched(self, node: Node) -> bool:
        start, end = self._span(node)
        return (
            0 <= start < end
            and not self.history.has_claim_within(start, end)
            and "".join(self.original[start:end].split()) == "".join(self.text_of(node).split())
        )

    def require_untouched(self, node: Node) -> None:
        """Call it before destroying a node, so that no earlier edit is undone."""
        if not self.is_untouched(node):
            raise Conflict("an earlier edit has given this code another value")

    def claim(self, node: Node, value: _Words = ()) -> None:
        start, end = self._span(node)
        if 0 <= start < end:
            self.history = self.history.claiming(start, end, value)

    def claim_on(self, node: Node) -> _Words | None:
        return self.history.claim_on(*self._span(node))

    def is_new(self, node: Node) -> bool:
        return self.origins[node.start] < 0 and self.origins[node.end - 1] < 0

    def text_of(self, node: Node) -> str:
        return self.layout.text[node.start : node.end]

    def _span(self, node: Node) -> tuple[int, int]:
        return self.origins[node.start], self.origins[node.end - 1] + 1

    def _nodes(self) -> list[Node]:
        return [node for item in self.layout.items for node in walk(item)]
