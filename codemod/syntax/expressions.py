"""The nodes of expressions, other than templates."""

from collections.abc import Iterable
from typing import cast

from codemod.syntax.nodes import Expression, Node, Token
from codemod.syntax.strings import format_number
from codemod.syntax.templates import Template, loop_names


class Literal(Expression):
    """A number, `true`, `false` or `null`. Whole numbers are ints, however they are written."""

    __slots__ = ("_value",)

    def __init__(self, token: Token, value: bool | int | float | None) -> None:
        super().__init__((token,))
        self._value = value

    @property
    def value(self) -> bool | int | float | None:
        return self._value


class Variable(Expression):
    __slots__ = ()

    @property
    def name(self) -> str:
        return self._token(0).text


class GetAttr(Expression):
    __slots__ = ()

    @property
    def target(self) -> Expression:
        return self._expression(0)

    @property
    def name(self) -> str:
        return self._token(2).text


class Index(Expression):
    """`x[key]`, or the older `x.0`."""

    __slots__ = ()

    @property
    def target(self) -> Expression:
        return self._expression(0)

    @property
    def key(self) -> Expression:
        return self._expression(2)


class Splat(Expression):
    """`x[*]` or `x.*`, with the steps that apply to each element."""

    __slots__ = ()

    @property
    def target(self) -> Expression:
        return self._expression(0)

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

    @property
    def commas(self) -> tuple[Token, ...]:
        return self._tokens("COMMA")


class Call(_Bracketed):
    __slots__ = ()

    @property
    def name(self) -> str:
        """With its namespace, as in `provider::azurerm::parse_resource_id`."""
        if self._token(1).kind == "LPAREN":
            return self._token(0).text
        return "".join(self._token(index).text for index in range(self._elements.index(self.opener)))

    @property
    def opener(self) -> Token:
        return self._tokens("LPAREN")[0]

    @property
    def arguments(self) -> tuple[Expression, ...]:
        return cast("tuple[Expression, ...]", self.children)

    @property
    def expands(self) -> bool:
        return getattr(self._elements[-2], "kind", None) == "ELLIPSIS"


class Tuple(_Bracketed):
    __slots__ = ("_items",)

    def __init__(self, elements: Iterable[Node | Token]) -> None:
        super().__init__(elements)
        self._items = cast("tuple[Expression, ...]", self._elements[1:-1:2])

    @property
    def items(self) -> tuple[Expression, ...]:
        return self._items


class ObjectItem(Node):
    __slots__ = ()

    @property
    def key(self) -> Expression:
        """A bare word is a Variable here, though it refers to nothing."""
        return self._expression(0)

    @property
    def equals(self) -> Token:
        """The `=` or the `:`."""
        return self._token(1)

    @property
    def value(self) -> Expression:
        return self._expression(2)

    @property
    def name(self) -> str | None:
        """The key, if it is a bare word, a plain string or a number."""
        key = self.key
        if isinstance(key, Template):
            return key.literal
        if isinstance(key, Literal) and key.value is not None and not isinstance(key.value, bool):
            return format_number(key.value)
        return key._token(0).text if isinstance(key, Variable | Literal) else None


class Object(_Bracketed):
    __slots__ = ("_items",)

    def __init__(self, elements: Iterable[Node | Token]) -> None:
        super().__init__(elements)
        self._items = cast("tuple[ObjectItem, ...]", self._elements[1:-1:2])

    @property
    def items(self) -> tuple[ObjectItem, ...]:
        return self._items


class For(_Bracketed):
    """`[for k, v in collection : value if condition]`, or the same in braces with `key => value`."""

    __slots__ = ("_condition",)

    def __init__(self, elements: Iterable[Node | Token]) -> None:
        super().__init__(elements)
        keyword = self._elements[-3]
        filtered = isinstance(keyword, Token) and keyword.kind == "IF"
        self._condition = self._expression(-2) if filtered else None

    @property
    def key_name(self) -> str | None:
        return loop_names(self._elements)[0]

    @property
    def value_name(self) -> str:
        return loop_names(self._elements)[1]

    @property
    def collection(self) -> Expression:
        return cast(Expression, self.children[0])

    @property
    def key(self) -> Expression | None:
        return cast(Expression, self.children[1]) if self.opener.kind == "LBRACE" else None

    @property
    def value(self) -> Expression:
        return cast(Expression, self.children[2 if self.opener.kind == "LBRACE" else 1])

    @property
    def condition(self) -> Expression | None:
        return self._condition

    @property
    def grouped(self) -> bool:
        return bool(self._tokens("ELLIPSIS"))


class Conditional(Expression):
    __slots__ = ()

    @property
    def condition(self) -> Expression:
        return self._expression(0)

    @property
    def when_true(self) -> Expression:
        return self._expression(2)

    @property
    def when_false(self) -> Expression:
        return self._expression(4)


class Binary(Expression):
    __slots__ = ()

    @property
    def left(self) -> Expression:
        return self._expression(0)

    @property
    def operator(self) -> str:
        return self._token(1).text

    @property
    def right(self) -> Expression:
        return self._expression(2)


class Unary(Expression):
    __slots__ = ()

    @property
    def operator(self) -> str:
        return self._token(0).text

    @property
    def operand(self) -> Expression:
        return self._expression(1)


class Parenthesized(_Bracketed):
    __slots__ = ()

    @property
    def expression(self) -> Expression:
        return self._expression(1)
