"""Quoted strings and heredocs: their nodes, and what their text means."""

from collections.abc import Iterable, Sequence
from typing import TypeAlias, cast

from codemod.syntax.errors import MAX_NESTING, TOO_DEEP, Fault
from codemod.syntax.nodes import Expression, Node, Token, child, read_only
from codemod.syntax.strings import WHITESPACE, unescape

Part: TypeAlias = "str | Interpolation | TemplateIf | TemplateFor"


class Template(Expression):
    """A quoted string or a heredoc. Its parts are meanings: escapes decoded, `~` and `<<-` applied.

    Text that is stripped to nothing stays as "": only a lone interpolation keeps its value's type.
    """

    __slots__ = ("_parts",)

    def __init__(self, elements: Iterable[Node | Token], parts: tuple[Part, ...]) -> None:
        super().__init__(elements)
        self._parts = parts

    parts: tuple[Part, ...] = read_only("_parts")

    @property
    def literal(self) -> str | None:
        """The value, if there is no interpolation or directive."""
        if not self._parts:
            return ""
        return self._parts[0] if len(self._parts) == 1 and isinstance(self._parts[0], str) else None

    @property
    def is_heredoc(self) -> bool:
        return self._token(0).kind == "HEREDOC"


class Interpolation(Node):
    __slots__ = ()

    expression: Expression = child(1)


class TemplateIf(Node):
    __slots__ = ("_else_parts", "_then_parts")

    def __init__(
        self,
        elements: Iterable[Node | Token],
        then_parts: tuple[Part, ...],
        else_parts: tuple[Part, ...] = (),
    ) -> None:
        super().__init__(elements)
        self._then_parts = then_parts
        self._else_parts = else_parts

    condition: Expression = child(2)
    then_parts: tuple[Part, ...] = read_only("_then_parts")
    else_parts: tuple[Part, ...] = read_only("_else_parts")


class TemplateFor(Node):
    __slots__ = ("_parts",)

    def __init__(self, elements: Iterable[Node | Token], parts: tuple[Part, ...]) -> None:
        super().__init__(elements)
        self._parts = parts

    @property
    def key_name(self) -> str | None:
        return loop_names(self._elements)[0]

    @property
    def value_name(self) -> str:
        return loop_names(self._elements)[1]

    @property
    def collection(self) -> Expression:
        return cast(Expression, self.children[0])

    parts: tuple[Part, ...] = read_only("_parts")


def loop_names(elements: Sequence[Node | Token]) -> tuple[str | None, str]:
    """The key and value names of a node that starts with an opener and `for`."""
    first, separator, second = cast("Sequence[Token]", elements[2:5])
    return (first.text, second.text) if separator.kind == "COMMA" else (None, first.text)


class Directive(Node):
    """One `%{ ... }`. It lives only until `build_template` has nested the directives."""

    __slots__ = ()

    @property
    def keyword(self) -> str:
        return self._token(1).text


def build_template(opener: Token, pieces: Sequence[Node | Token], closer: Token) -> Template:
    lines = [_lines(piece.text, opener) if isinstance(piece, Token) else [] for piece in pieces]
    _strip_at_markers(pieces, lines)
    if opener.text.startswith("<<-"):
        _remove_indent(lines)
    stack = [_Section(None, [opener])]
    for piece, text in zip(pieces, lines, strict=True):
        if isinstance(piece, Directive):
            _apply_directive(piece, stack)
        else:
            stack[-1].add(piece, piece if isinstance(piece, Interpolation) else "".join(text))
    if unclosed := stack[-1].directive:
        keyword = unclosed.keyword
        raise Fault(unclosed.start, f"this %{{ {keyword} }} is never closed: expected %{{ end{keyword} }}")
    return Template([*stack[0].elements, closer], stack[0].parts()[0])


def _lines(text: str, opener: Token) -> list[str]:
    """The meaning of a run of text. In a heredoc, `~` reaches no further than one of these lines."""
    if opener.text == '"':
        return [unescape(text)]
    text = text.replace("$${", "${").replace("%%{", "%{")
    if opener.kind != "HEREDOC":
        return [text]
    *whole, rest = text.split("\n")
    return [line + "\n" for line in whole] + ([rest] if rest else [])


def _strip_at_markers(pieces: Sequence[Node | Token], lines: list[list[str]]) -> None:
    for index, piece in enumerate(pieces):
        if isinstance(piece, Token):
            continue
        if piece._token(0).text.endswith("~") and index > 0 and lines[index - 1]:
            lines[index - 1][-1] = lines[index - 1][-1].rstrip(WHITESPACE)
        if piece._token(-1).text.startswith("~") and index + 1 < len(lines) and lines[index + 1]:
            lines[index + 1][0] = lines[index + 1][0].lstrip(WHITESPACE)


def _remove_indent(pieces: list[list[str]]) -> None:
    """Take the smallest indent off each line. Blank lines neither count nor change."""
    indented: list[tuple[list[str], int, int]] = []
    at_line_start = True
    for lines in pieces:
        if at_line_start and not lines:
            return
        for index, line in enumerate(lines):
            content = line.lstrip(WHITESPACE)
            if at_line_start and (content or not line.endswith("\n")):
                indented.append((lines, index, len(line) - len(content)))
            at_line_start = line.endswith("\n")
    smallest = min((indent for _, _, indent in indented), default=0)
    for lines, index, _ in indented:
        lines[index] = lines[index][smallest:]


class _Section:
    """The template itself, or a directive that is still open."""

    def __init__(self, directive: Directive | None, elements: Iterable[Node | Token]) -> None:
        self.directive = directive
        self.elements = list(elements)
        self.branches: list[list[Part]] = [[]]

    def add(self, element: Node | Token, part: Part) -> None:
        self.elements.append(element)
        self.branches[-1].append(part)

    def parts(self) -> list[tuple[Part, ...]]:
        return [tuple(branch) for branch in self.branches]


def _apply_directive(directive: Directive, stack: list[_Section]) -> None:
    keyword, section = directive.keyword, stack[-1]
    if keyword in ("if", "for"):
        if len(stack) > MAX_NESTING:
            raise Fault(directive.start, TOO_DEEP)
        stack.append(_Section(directive, directive.elements))
        return
    if section.directive is None:
        raise Fault(directive.start, f"this %{{ {keyword} }} belongs to no open %{{ if }} or %{{ for }}")
    closing = f"end{section.directive.keyword}"
    section.elements += directive.elements
    if keyword == "else" and closing == "endif" and len(section.branches) == 1:
        section.branches.append([])
    elif keyword == closing:
        kind = TemplateIf if keyword == "endif" else TemplateFor
        node = kind(section.elements, *section.parts())
        stack.pop()
        stack[-1].add(node, node)
    else:
        raise Fault(directive.start, f"expected %{{ {closing} }}, found %{{ {keyword} }}")
