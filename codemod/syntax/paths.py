"""Paths to an attribute within a resource, such as `os_disk[0].caching`."""

from itertools import pairwise

from codemod.syntax.errors import ParseError
from codemod.syntax.expressions import GetAttr, Index, Literal, Variable
from codemod.syntax.nodes import Block, Expression, Token
from codemod.syntax.parser import parse_expression
from codemod.syntax.strings import is_identifier, quote
from codemod.syntax.templates import Template
from codemod.syntax.traversal import render, tokens

# The steps to an argument, such as `("os_disk", 0, "caching")`. A map's key is a `Key`.
AttributePath = tuple[str | int, ...]


class Key(str):
    """A step that is a map's key, and so is always written in brackets."""

    __slots__ = ()


def path_names(path: AttributePath) -> tuple[str, ...]:
    """The steps without the indexes."""
    return tuple(step for step in path if isinstance(step, str))


def format_path(path: AttributePath) -> str:
    """A path as Terraform writes it, such as `os_disk[0].caching`."""
    return "".join(map(_format_step, path)).removeprefix(".")


def _format_step(step: str | int) -> str:
    if isinstance(step, int):
        return f"[{step}]"
    return f".{step}" if is_identifier(step) and not isinstance(step, Key) else f"[{quote(step)}]"


def parse_path(text: str) -> AttributePath:
    """The inverse of `format_path`; it also reads `os_disk.0.caching`. Raises ValueError."""
    rooted = text.startswith("[")
    try:
        path = _traversal(parse_expression("_" + text if rooted else text))
    except ParseError:
        path = None
    if path is None:
        raise ValueError(f"{text!r} is not an attribute path, such as os_disk[0].caching")
    return path[1:] if rooted else path


def static_path(expression: Expression) -> AttributePath | None:
    """An item of `ignore_changes` as Terraform reads it, or None if Terraform rejects it."""
    if not isinstance(expression, Template):
        return _traversal(expression)
    if expression.literal is None:
        return None
    try:
        inner = parse_expression(expression.literal)
    except ParseError:
        return None
    # Within quotes the syntax is narrower: no `.0`, and nothing but a number or a string as an index.
    kinds = [token.kind for token in tokens(inner)]
    for pair in pairwise(kinds):
        if pair == ("DOT", "NUMBER") or (pair[0] == "LBRACKET" and pair[1] not in ("NUMBER", "STRING")):
            return None
    return _traversal(inner)


def iterator_of(dynamic: Block) -> str:
    """The name by which the `content` of a `dynamic` block knows its element."""
    named = dynamic.body.attribute("iterator")
    path = named and static_path(named.value)
    return str(path[0]) if path else dynamic.kind


def _traversal(expression: Expression) -> AttributePath | None:
    steps: list[str | int] = []
    while isinstance(expression, GetAttr | Index):
        step = expression.name if isinstance(expression, GetAttr) else _constant_key(expression.key)
        if step is None:
            return None
        steps.append(step)
        expression = expression.target
    root = _word(expression)
    return None if root is None else (root, *reversed(steps))


def _word(expression: Expression) -> str | None:
    """`true`, `false` and `null` count as names at the root of a path."""
    if isinstance(expression, Variable):
        return expression.name
    token = expression.elements[0]
    is_constant = isinstance(expression, Literal) and isinstance(token, Token) and token.kind == "NAME"
    return render(expression).decode("ascii") if is_constant else None


def _constant_key(key: Expression) -> str | int | None:
    if isinstance(key, Template):
        return None if key.literal is None else Key(key.literal)
    if not isinstance(key, Literal):
        return None
    return key.value if type(key.value) is int else Key(render(key).decode("ascii"))
