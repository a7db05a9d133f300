"""HCL code in a table, whose bare names stand for code from the user's files."""

from collections.abc import Iterator, Mapping
from functools import cache

from codemod import syntax
from codemod.edit import operand
from codemod.syntax import Expression, Node, parse_expression


@cache
def placeholders(template: str) -> frozenset[str]:
    return frozenset(variable.name for variable, _ in _variables(template))


def filled(template: str, values: Mapping[str, str]) -> str:
    """A string that goes into a string is merged with it."""
    for variable, parent in reversed(_variables(template)):
        if (code := values.get(variable.name)) is None:
            continue
        span: Node = variable
        if isinstance(parent, syntax.Interpolation) and _is_plain_string(code):
            span, code = parent, code[1:-1]
        elif not isinstance(parent, syntax.Interpolation | syntax.Call | syntax.Tuple | None):
            code = operand(code)
        template = template[: span.start] + code + template[span.end :]
    return template


def captures(template: str, code: str) -> bool:
    """Whether a loop in the template would give a name in the code another meaning."""
    loops = [node for node in syntax.walk(parse_expression(template)) if isinstance(node, syntax.For)]
    return any({loop.key_name, loop.value_name} & placeholders(f"({code}\n)") for loop in loops)


@cache
def _variables(template: str) -> list[tuple[syntax.Variable, Node | None]]:
    """The free ones, in the order of the text, each with its parent."""

    def within(node: Node, parent: Node | None) -> Iterator[tuple[syntax.Variable, Node | None]]:
        if isinstance(node, syntax.Variable):
            yield node, parent
        bound = (node.key_name, node.value_name) if isinstance(node, syntax.For) else ()
        for child in node.children:
            yield from (found for found in within(child, node) if found[0].name not in bound)

    return list(within(parse_expression(template), None))


def _is_plain_string(code: str) -> bool:
    """A `$` or a `%` at its end could start an escape with what follows."""
    node: Expression = parse_expression(code + "\n")
    return isinstance(node, syntax.Template) and not node.is_heredoc and code[-2] not in "$%"
