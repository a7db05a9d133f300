"""Walks, visits and prints trees. Nothing here recurses, since operator chains make trees of any depth."""

from collections.abc import Iterator

from codemod.syntax.nodes import File, Node, Token
from codemod.syntax.parser import parse_text
from codemod.syntax.patterns import COMMENT, regex

_trivia = regex(rf"({COMMENT})|\r?\n").finditer


def walk(node: Node) -> Iterator[Node]:
    """The node and all below it, parents first, in source order."""
    stack = [node]
    while stack:
        node = stack.pop()
        yield node
        stack += node.children[::-1]


def tokens(node: Node) -> Iterator[Token]:
    stack: list[Node | Token] = [node]
    while stack:
        element = stack.pop()
        if isinstance(element, Token):
            yield element
        else:
            stack += element.elements[::-1]


def render(node: Node) -> bytes:
    """The source of a node, from its start to its end."""
    pieces = [piece for token in tokens(node) for piece in (token.leading, token.text)]
    return "".join(pieces if isinstance(node, File) else pieces[1:]).encode("utf-8", "surrogateescape")


def trivia(token: Token) -> Iterator[Token]:
    """The COMMENT and NEWLINE tokens within a token's `leading`. A comment does not include its line end."""
    offset = token.start - len(token.leading)
    for match in _trivia(token.leading):
        yield Token(
            "COMMENT" if match[1] else "NEWLINE", match[0], offset + match.start(), offset + match.end()
        )


def comments(source: str | Node) -> list[Token]:
    """The comments of a whole file's text, or those between a node's start and end."""
    node = parse_text(source) if isinstance(source, str) else source
    found = (each for token in tokens(node) if token.leading.strip() for each in trivia(token))
    return [each for each in found if each.kind == "COMMENT" and each.start >= node.start]


class Visitor:
    """Define `visit_Block(self, node)`, `leave_Block(self, node)` and so on for any type of node.

    A `visit_` method that returns False keeps the visitor out of that node's children.
    """

    def visit(self, node: Node) -> None:
        stack = [(node, "visit")]
        while stack:
            node, phase = stack.pop()
            method = getattr(self, f"{phase}_{type(node).__name__}", None)
            descend = method is None or method(node) is not False
            if phase == "visit":
                stack.append((node, "leave"))
                if descend:
                    stack += [(child, "visit") for child in reversed(node.children)]
