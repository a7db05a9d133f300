"""Tokens, the base of all nodes, and the nodes that give a file its structure."""

import json
from collections.abc import Iterable, Mapping, Sequence
from operator import attrgetter
from typing import TYPE_CHECKING, Any, NamedTuple, Self, cast

from codemod.syntax.strings import unescape

if TYPE_CHECKING:
    from codemod.syntax.lazy_nodes import Reader

_new = object.__new__
_NO_BLOCKS: "Mapping[str, Sequence[Block]]" = {}


def read_only(slot: str) -> Any:
    """A property that runs no Python code."""
    return property(attrgetter(slot))


def child(index: int) -> Any:
    """A property for the node at a fixed place among the elements."""
    return property(lambda node: node._elements[index])


def token_text(index: int) -> Any:
    return property(lambda node: node._elements[index].text)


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

    start: int = read_only("_start")
    end: int = read_only("_end")

    @property
    def elements(self) -> "tuple[Node | Token, ...]":
        """The node's children and its own tokens, in source order."""
        return self._elements

    @property
    def children(self) -> "tuple[Node, ...]":
        return tuple([element for element in self.elements if isinstance(element, Node)])

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self._start}:{self._end}>"

    # It is too hot for the call that `cast` costs.
    def _token(self, index: int) -> Token:
        return self._elements[index]  # type: ignore[return-value]

    def _tokens(self, kind: str) -> tuple[Token, ...]:
        return tuple(each for each in self.elements if isinstance(each, Token) and each.kind == kind)


class Expression(Node):
    __slots__ = ()


class Deferrable(Node):
    """A node that may start as little more than its span, for a Reader to fill in on demand."""

    # `_lead` is where the `leading` of its first token starts.
    __slots__ = ("_lead", "_reader")
    _lead: int
    _reader: "Reader"

    @property
    def elements(self) -> tuple[Node | Token, ...]:
        # The slot is unset until it is filled in.
        try:
            return self._elements
        except AttributeError:
            self._elements = self._read_elements()
            return self._elements

    def _read_elements(self) -> tuple[Node | Token, ...]:
        raise NotImplementedError

    def _token(self, index: int) -> Token:
        return cast(Token, self.elements[index])


def spelling(token: Token) -> str:
    """What a name or a label says, with or without quotes."""
    if token.kind == "JSON_STRING":
        return str(json.loads(token.text))
    return unescape(token.text[1:-1]) if token.kind == "STRING" else token.text


class Pair(Deferrable):
    """What an attribute and an object's item share: a name or a key, a sign and a value."""

    __slots__ = ("_name", "_value", "_value_lead")
    _name: str | None
    _value: Expression | None
    _value_lead: int

    @classmethod
    def _deferred(cls, reader: "Reader", name: str, lead: int, start: int, value_lead: int, end: int) -> Self:
        pair = _new(cls)
        pair._reader = reader
        pair._name = name
        pair._lead = lead
        pair._start = start
        pair._value_lead = value_lead
        pair._end = end
        pair._value = None
        return pair

    @property
    def equals(self) -> Token:
        """The `=`, or in an object the `:`."""
        return self._token(1)

    @property
    def value(self) -> Expression:
        if self._value is None:
            self._value = self._reader.value(self._value_lead, self._end)
        return self._value


class Attribute(Pair):
    __slots__ = ()
    _name: str

    def __init__(self, elements: Iterable[Any]) -> None:
        self._elements = name, _, value = tuple(elements)
        self._start, self._end, self._name, self._value = name.start, value._end, spelling(name), value

    name: str = read_only("_name")

    def _read_elements(self) -> tuple[Node | Token, ...]:
        return (*self._reader.tokens(self._lead, self._value_lead), self.value)


class Block(Deferrable):
    __slots__ = ("_body", "_inside", "_labels", "_type")
    _body: "Body | None"

    def __init__(self, elements: Iterable[Node | Token], type: str, labels: tuple[str, ...]) -> None:
        super().__init__(elements)
        self._type = type
        self._labels = labels
        self._body = cast(Body, self._elements[-2])
        self._inside = self._elements[-3].end

    @classmethod
    def _deferred(
        cls,
        reader: "Reader",
        type: str,
        labels: tuple[str, ...],
        lead: int,
        start: int,
        inside: int,
        end: int,
    ) -> Self:
        block = _new(cls)
        block._reader = reader
        block._type = type
        block._labels = labels
        block._lead = lead
        block._start = start
        block._inside = inside
        block._end = end
        block._body = None
        return block

    type: str = read_only("_type")
    labels: tuple[str, ...] = read_only("_labels")

    @property
    def kind(self) -> str:
        """Its type, or for a `dynamic` block the type that it makes."""
        return self._labels[0] if self._type == "dynamic" and self._labels else self._type

    @property
    def contents(self) -> "tuple[Block, ...]":
        """Those that hold its arguments: itself, or for a `dynamic` block its `content`."""
        return self.body.blocks("content") if self._type == "dynamic" else (self,)

    @property
    def header(self) -> tuple[Token, ...]:
        """The tokens of the type and the labels."""
        return cast("tuple[Token, ...]", self.elements[:-3])

    @property
    def opener(self) -> Token:
        return self._token(-3)

    @property
    def inside(self) -> int:
        """The offset just after the opening brace."""
        return self._inside

    @property
    def body(self) -> "Body":
        if self._body is None:
            self._body = self._reader.body(self._inside)
        return self._body

    @property
    def closer(self) -> Token:
        return self._token(-1)

    def _read_elements(self) -> tuple[Node | Token, ...]:
        reader, body = self._reader, self.body
        return (*reader.tokens(self._lead, self._inside), body, reader.closer(body.end, self._end))


class Body(Deferrable):
    """Attributes and blocks, with the line ends between them. An empty body lies at `offset`."""

    __slots__ = ("_attributes", "_blocks", "_blocks_by_kind", "_items")

    def __init__(
        self, elements: Iterable[Node | Token], attributes: dict[str, Attribute], offset: int
    ) -> None:
        self._elements = own = tuple(elements)
        self._start, self._end = (own[0].start, own[-1].end) if own else (offset, offset)
        self._hold([each for each in own if isinstance(each, (Attribute, Block))], attributes)

    @classmethod
    def _deferred(
        cls,
        reader: "Reader",
        items: list[Attribute | Block],
        attributes: dict[str, Attribute],
        lead: int,
        start: int,
        end: int,
    ) -> Self:
        body = _new(cls)
        body._reader, body._lead, body._start, body._end = reader, lead, start, end
        body._hold(items, attributes)
        return body

    def _hold(self, items: list[Attribute | Block], attributes: dict[str, Attribute]) -> None:
        self._items = tuple(items)
        self._attributes = attributes
        has_blocks = len(items) > len(attributes)
        self._blocks = tuple([each for each in items if type(each) is Block]) if has_blocks else ()
        self._blocks_by_kind: Mapping[str, Sequence[Block]] | None = None if has_blocks else _NO_BLOCKS

    items: tuple[Attribute | Block, ...] = read_only("_items")

    @property
    def attributes(self) -> tuple[Attribute, ...]:
        return tuple(self._attributes.values())

    def attribute(self, name: str) -> Attribute | None:
        return self._attributes.get(name)

    def blocks(self, type: str | None = None) -> tuple[Block, ...]:
        if type is None or not self._blocks:
            return self._blocks
        return tuple([block for block in self._blocks if block._type == type])

    def blocks_by_kind(self) -> Mapping[str, Sequence[Block]]:
        if self._blocks_by_kind is None:
            found: dict[str, list[Block]] = {}
            for block in self._blocks:
                found.setdefault(block.kind, []).append(block)
            self._blocks_by_kind = found
        return self._blocks_by_kind

    def _read_elements(self) -> tuple[Node | Token, ...]:
        return (*self._reader.separator(self._lead), *self._reader.separated(self._items))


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
