"""A top-level item under edit, and where the nodes of its original text have gone."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import TypeVar, cast

from codemod.edit.alignment import repairs
from codemod.edit.errors import Conflict
from codemod.edit.page import Page
from codemod.edit.splices import Origins, Splice, in_order, predecessor, spliced, traced
from codemod.syntax import Attribute, Block, Node, Object, Site, Tuple, walk

_Node = TypeVar("_Node", bound=Node)


@dataclass(slots=True)
class Piece:
    """Stands for original[start:end]. Fields are replaced and never changed, so a copy is cheap."""

    original: str
    start: int
    end: int
    page: Page
    origins: Origins
    # The page's text before any edit.
    as_cut: str
    # The value that an edit has given to an original span, even if it is the value that the span had.
    claims: Mapping[tuple[int, int], tuple[str, ...]] = field(default_factory=dict)
    # What has been done, to know it when it comes again.
    done: frozenset[object] = frozenset()
    # The original span of each block that was made dynamic, and the name of its iterator.
    iterators: frozenset[tuple[int, int, str]] = frozenset()

    def copy(self) -> "Piece":
        """The copy holds no tree and no tokens until it is asked for them."""
        return replace(self, page=Page(self.page.text, self.page.style))

    def splice(self, splices: Iterable[Splice]) -> None:
        ordered = in_order(splices)
        for batch in (ordered, *repairs(self.page, ordered)):
            self.page = Page(spliced(self.page.text, batch), self.page.style)
            self.origins = traced(self.origins, batch)

    def rearrange(self, splices: Iterable[Splice], node: _Node) -> _Node:
        """Apply splices that change only the layout, and return what a node has become."""
        index = self._nodes().index(node)
        self.splice(splices)
        return cast(_Node, self._nodes()[index])

    def find(self, site: Site[_Node]) -> _Node:
        """The present form of an original node. Raises Conflict if it is gone."""
        old = site.node
        # A block is known by its closer, since wrapping rewrites its header; an attribute, by its name.
        by_closer = isinstance(old, Block | Tuple | Object)
        anchor = self._position(old.end - 1 if by_closer else old.start)
        for node in reversed(list(self.page.nodes_at(anchor))):
            if type(node) is type(old) and (
                isinstance(node, Attribute)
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
            and not any(start <= first and last <= end for first, last in self.claims)
            and "".join(self.original[start:end].split()) == "".join(self.text_of(node).split())
        )

    def require_untouched(self, node: Node) -> None:
        """Call it before destroying a node, so that no earlier edit is undone."""
        if not self.is_untouched(node):
            raise Conflict("an earlier edit has given this code another value")

    def claim(self, node: Node, value: tuple[str, ...] = ()) -> None:
        start, end = self._span(node)
        if 0 <= start < end:
            self.claims = {**self.claims, (start, end): value}

    def claim_on(self, node: Node) -> tuple[str, ...] | None:
        return self.claims.get(self._span(node))

    def is_new(self, node: Node) -> bool:
        return self.origins[node.start] < 0 and self.origins[node.end - 1] < 0

    def text_of(self, node: Node) -> str:
        return self.page.text[node.start : node.end]

    def _span(self, node: Node) -> tuple[int, int]:
        return self.origins[node.start], self.origins[node.end - 1] + 1

    def _position(self, origin: int) -> int:
        try:
            return self.origins.index(origin)
        except ValueError:
            return -1

    def _nodes(self) -> list[Node]:
        return [node for item in self.page.items for node in walk(item)]
