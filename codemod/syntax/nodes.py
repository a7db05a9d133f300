"""Tokens, the base of all nodes, and the nodes that give a file its structure."""

from collections.abc import Iterable
from typing import NamedTuple, cast

from codemod.syntax.strings import unescape


class Token(NamedTuple):
    """A terminal of hcl.lark. `leading` is the whitespace and the comments between it and the last token.

    A line end is a NEWLINE token only where it ends an item; elsewhere it is part of `leading`.
    """

    kind: str
    text: str
    start: int
    end: int
    leading: str = ""


class Node:
    """An immutable piece of the tree. Nodes compare by identity."""

    __slots__ = ("_elements", "_end", "_start")

    def __init__(self, elements: "Iterable[Node | Token]") -> None:
        self._elements = own = tuple(elements)
        self._start: int = own[0].start
        self._end: int = own[-1].end

    @property
    def start(self) -> int:
        return self._start

    @property
    def end(self) -> int:
        return self._end

    @property
    def elements(self) -> "tuple[Node | Token, ...]":
        """The node's children and its own tokens, in source order."""
        return self._elements

    @property
    def children(self) -> "tuple[Node, ...]":
        return tuple([element for element in self._elements if isinstance(element, Node)])

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self._start}:{self._end}>"

    # These two are too hot for the call that `cast` costs.
    def _token(self, index: int) -> Token:
        return self._elements[index]  # type: ignore[return-value]

    def _expression(self, index: int) -> "Expression":
        return self._elements[index]  # type: ignore[return-value]

    def _tokens(self, kind: str) -> tuple[Token, ...]:
        return tuple(each for each in self._elements if isinstance(each, Token) and each.kind == kind)


class Expression(Node):
    __slots__ = ()


def spelling(token: Token) -> str:
    """What a name or a label says, with or without quotes."""
    if token.kind == "JSON_STRING":
        import json

        return str(json.loads(token.text))
    return unescape(token.text[1:-1]) if token.kind == "STRING" else token.text


class Attribute(Node):
    __slots__ = ()

    @property
    def name(self) -> str:
        return spelling(self._token(0))

    @property
    def equals(self) -> Token:
        return self._token(1)

    @property
    def value(self) -> Expression:
        return self._expression(2)


class Block(Node):
    __slots__ = ("_labels", "_type")

    def __init__(self, elements: Iterable[Node | Token], type: str, labels: tuple[str, ...]) -> None:
        super().__init__(elements)
        self._type = type
        self._labels = labels

    @property
    def type(self) -> str:
        return self._type

    @property
    def labels(self) -> tuple[str, ...]:
        return self._labels

    @property
    def header(self) -> tuple[Token, ...]:
        """The tokens of the type and the labels."""
        return cast("tuple[Token, ...]", self._elements[:-3])

    @property
    def opener(self) -> Token:
        return self._token(-3)

    @property
    def body(self) -> "Body":
        return cast(Body, self._elements[-2])

    @property
    def closer(self) -> Token:
        return self._token(-1)


class Body(Node):
    """Attributes and blocks, with the line ends between them. An empty body lies at `offset`."""

    __slots__ = ("_attributes", "_blocks", "_items")

    def __init__(
        self, elements: Iterable[Node | Token], attributes: dict[str, Attribute], offset: int
    ) -> None:
        self._elements = own = tuple(elements)
        self._start, self._end = (own[0].start, own[-1].end) if own else (offset, offset)
        self._attributes = attributes
        self._items = tuple([each for each in own if isinstance(each, (Attribute, Block))])
        self._blocks = tuple([each for each in self._items if type(each) is Block])

    @property
    def items(self) -> tuple[Attribute | Block, ...]:
        return self._items

    @property
    def attributes(self) -> tuple[Attribute, ...]:
        return tuple(self._attributes.values())

    def attribute(self, name: str) -> Attribute | None:
        return self._attributes.get(name)

    def blocks(self, type: str | None = None) -> tuple[Block, ...]:
        if type is None:
            return self._blocks
        return tuple([block for block in self._blocks if block.type == type])


class File(Node):
    """A body and the END token, which owns whatever follows the last item."""

    __slots__ = ()

    def __init__(self, elements: Iterable[Node | Token]) -> None:
        super().__init__(elements)
        self._start = 0

    @property
    def body(self) -> Body:
        return cast(Body, self._elements[0])


class Entry(NamedTuple):
    """A top-level item in a file's outline. `type` is a block's type or an attribute's name."""

    type: str
    labels: tuple[str, ...]
    is_block: bool
    start: int
    end: int


def entry_of(item: Attribute | Block) -> Entry:
    if isinstance(item, Block):
        return Entry(item.type, item.labels, True, item.start, item.end)
    return Entry(item.name, (), False, item.start, item.end)
