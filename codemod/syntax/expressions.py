"""The nodes of expressions, other than templates."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Self, cast

from codemod.syntax.nodes import Deferrable, Expression, Node, Pair, Token, child, read_only, token_text
from codemod.syntax.strings import format_number
from codemod.syntax.templates import Template, loop_names

if TYPE_CHECKING:
    from codemod.syntax.lazy_nodes import Reader


class Literal(Expression):
    """A number, `true`, `false` or `null`. Whole numbers are ints, however they are written."""

    __slots__ = ("_value",)

    def __init__(self, token: Token, value: bool | int | float | None) -> None:
        super().__init__((token,))
        self._value = value

    value: bool | int | float | None = read_only("_value")


def is_null(node: Node) -> bool:
    return isinstance(node, Literal) and node.value is None


class Variable(Expression):
    __slots__ = ()

    name: str = token_text(0)


class GetAttr(Expression):
    __slots__ = ()

    target: Expression = child(0)
    name: str = token_text(2)


class Index(Expression):
    """`x[key]`, or the older `x.0`."""

    __slots__ = ()

    target: Expression = child(0)
    key: Expression = child(2)


class Splat(Expression):
    """`x[*]` or `x.*`, with the steps that apply to each element."""

    __slots__ = ()

    target: Expression = child(0)

    @property
    def steps(self) -> tuple[str | Expression | None, ...]:
        """An attribute's name, an index's key, or None for a further splat."""
        steps: list[str | Expression | None] = []
        for element in self._elements[3:]:
            if isinstance(element, Expression):
                steps.append(element)
            elif isinstance(element, Token) and element.kind not in ("DOT", "LBRACKET", "RBRACKET"):
                steps.append(None if element.kind == "STAR" else element.text)
        return tuple(steps)


class _Bracketed(Expression):
    __slots__ = ()

    @property
    def opener(self) -> Token:
        return self._token(0)

    @property
    def closer(self) -> Token:
        return self._token(-1)


class Call(_Bracketed):
    __slots__ = ("_arguments", "_name", "_opener")

    def __init__(self, elements: Iterable[Any]) -> None:
        super().__init__(own := tuple(elements))
        # Each `::` adds two tokens to the name.
        opener = 1
        while own[opener].kind != "LPAREN":
            opener += 2
        self._name = "".join([token.text for token in own[:opener]])
        self._opener: Token = own[opener]
        self._arguments: tuple[Expression, ...] = own[opener + 1 : -1 : 2]

    @property
    def name(self) -> str:
        """With its namespace, as in `provider::azurerm::parse_resource_id`."""
        return self._name

    opener: Token = read_only("_opener")
    arguments: tuple[Expression, ...] = read_only("_arguments")

    @property
    def expands(self) -> bool:
        return getattr(self._elements[-2], "kind", None) == "ELLIPSIS"


class Tuple(_Bracketed):
    __slots__ = ("_items",)

    def __init__(self, elements: Iterable[Node | Token]) -> None:
        super().__init__(elements)
        self._items = cast("tuple[Expression, ...]", self._elements[1:-1:2])

    items: tuple[Expression, ...] = read_only("_items")


class ObjectItem(Pair):
    __slots__ = ()

    def __init__(self, elements: Iterable[Any]) -> None:
        self._elements = key, _, value = tuple(elements)
        self._start, self._end, self._name, self._value = key._start, value._end, None, value

    @property
    def key(self) -> Expression:
        """A bare word is a Variable here, though it refers to nothing."""
        return cast(Expression, self.elements[0])

    @property
    def name(self) -> str | None:
        """The key, if it is a bare word, a plain string or a number."""
        if self._name is None:
            self._name = _key_name(self.key)
        return self._name

    def _read_elements(self) -> tuple[Node | Token, ...]:
        return (*self._reader.key(self._lead, self._value_lead), self.value)


def _key_name(key: Expression) -> str | None:
    if isinstance(key, Template):
        return key.literal
    if isinstance(key, Literal) and key.value is not None and not isinstance(key.value, bool):
        return format_number(key.value)
    return key._token(0).text if isinstance(key, Variable | Literal) else None


class Object(Deferrable, _Bracketed):
    __slots__ = ("_items",)

    def __init__(self, elements: Iterable[Node | Token]) -> None:
        super().__init__(elements)
        self._items = cast("tuple[ObjectItem, ...] | None", self._elements[1:-1:2])

    @classmethod
    def _deferred(cls, reader: "Reader", lead: int, start: int, end: int) -> Self:
        node = object.__new__(cls)
        node._reader, node._lead, node._start, node._end, node._items = reader, lead, start, end, None
        return node

    @property
    def items(self) -> tuple[ObjectItem, ...]:
        if self._items is None:
            self._items = self._reader.pairs(self._start + 1)
        return self._items

    def _read_elements(self) -> tuple[Node | Token, ...]:
        reader = self._reader
        elements = (*reader.tokens(self._lead, self._start + 1), *reader.separated(self.items))
        return (*elements, reader.closer(elements[-1].end, self._end))


class For(_Bracketed):
    """`[for k, v in collection : value if condition]`, or the same in braces with `key => value`."""

    __slots__ = ("_collection", "_condition", "_key", "_value")

    def __init__(self, elements: Iterable[Node | Token]) -> None:
        super().__init__(elements)
        self._collection, *rest = cast("tuple[Expression, ...]", self.children)
        self._key = rest.pop(0) if self.opener.kind == "LBRACE" else None
        self._value = rest.pop(0)
        self._condition = rest[0] if rest else None

    @property
    def key_name(self) -> str | None:
        return loop_names(self._elements)[0]

    @property
    def value_name(self) -> str:
        return loop_names(self._elements)[1]

    collection: Expression = read_only("_collection")
    key: Expression | None = read_only("_key")
    value: Expression = read_only("_value")
    condition: Expression | None = read_only("_condition")

    @property
    def grouped(self) -> bool:
        return bool(self._tokens("ELLIPSIS"))


class Conditional(Expression):
    __slots__ = ()

    condition: Expression = child(0)
    when_true: Expression = child(2)
    when_false: Expression = child(4)


class Binary(Expression):
    __slots__ = ()

    left: Expression = child(0)
    operator: str = token_text(1)
    right: Expression = child(2)


class Unary(Expression):
    __slots__ = ()

    operator: str = token_text(0)
    operand: Expression = child(1)


class Parenthesized(_Bracketed):
    __slots__ = ()

    expression: Expression = child(1)
