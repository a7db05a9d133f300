"""A text as `terraform fmt` sees it: a line ends at no line break within a heredoc or a comment."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain, zip_longest
from operator import attrgetter
from typing import NamedTuple

from codemod.edit.splices import Splice, spliced
from codemod.syntax import Attribute, Block, Document, Node, Object, Token, Tuple, trivia
from codemod.syntax.errors import Fault
from codemod.syntax.json_config import parse_json
from codemod.syntax.json_values import json_tokens
from codemod.syntax.lexer import Lexer
from codemod.syntax.parser import parse_text, parse_tokens
from codemod.syntax.patterns import COMMENT, portable

OPENERS = frozenset(("LBRACE", "LBRACKET", "LPAREN", "INTERPOLATION", "DIRECTIVE"))
CLOSERS = frozenset(("RBRACE", "RBRACKET", "RPAREN", "SEQUENCE_END"))

_FIRST_INDENT = re.compile(
    portable(rf"[^\n]*?[{{\[(][ \t]*(?:{COMMENT})?\r?\n(?:[ \t]*\r?\n)*([ \t]+)[^\s}}\])]")
)
_JSON_INDENT = r"\n([ \t]+)\S"
# How many items to either side may lend their style.
_NEIGHBOURS = 20
# In characters. Its tokens and tree take about a hundred times the room of a text.
_MOST_REMEMBERED = 30_000
_STEPS = dict.fromkeys(OPENERS, 1) | dict.fromkeys(CLOSERS, -1)


@dataclass(eq=False, repr=False, slots=True)
class CodeLine:
    """`end` is where the line end starts, and `next` where the next line does."""

    start: int
    end: int
    next: int
    tokens: list[Token]
    # How many more brackets it opens than it closes.
    net: int
    # The index of the first `=` that follows a token, or 0; and whether the brackets after it balance.
    equals: int
    is_flat: bool

    @property
    def is_blank(self) -> bool:
        return not self.tokens

    @property
    def is_comment(self) -> bool:
        return bool(self.tokens) and all(token.kind == "COMMENT" for token in self.tokens)

    @property
    def text_start(self) -> int:
        """Where the indent ends."""
        return self.tokens[0].start if self.tokens else self.start

    @property
    def comment(self) -> Token | None:
        """The comment that follows the line's code. A `/* */` counts as code, unless it ends the file."""
        if len(self.tokens) < 2 or (last := self.tokens[-1]).kind != "COMMENT":
            return None
        return last if self.end == self.next or not last.text.startswith("/*") else None


def split_lines(text: str, is_json: bool = False) -> tuple[CodeLine, ...]:
    """The last line has no line end, and may be empty. Raises Fault."""
    return _lines(json_tokens(text) if is_json else Lexer(text).tokens())


def _lines(tokens: Iterable[Token]) -> tuple[CodeLine, ...]:
    lines, start = [], 0
    held: list[Token] = []
    net = equals = net_at_equals = 0
    for token in _with_trivia(tokens):
        kind = token.kind
        if kind in ("NEWLINE", "END"):
            lines.append(CodeLine(start, token.start, token.end, held, net, equals, net == net_at_equals))
            start, held, net, equals = token.end, [], 0, 0
            continue
        if kind in _STEPS:
            net += _STEPS[kind]
        elif kind == "EQUALS" and not equals:
            equals, net_at_equals = len(held), net
        held.append(token)
    return tuple(lines)


def _with_trivia(tokens: Iterable[Token]) -> Iterator[Token]:
    for token in tokens:
        if token.leading.strip(" \t"):
            yield from trivia(token)
        yield token


def normalized(tokens: Iterable[Token]) -> tuple[str, ...]:
    """Code without its layout, comments and trailing commas, for comparing."""
    words: list[str] = []
    for token in tokens:
        if token.kind in CLOSERS and words[-1:] == [","]:
            words.pop()
        if token.kind != "COMMENT":
            words.append(token.text)
    return tuple(words)


def normalize(code: str, is_json: bool = False) -> tuple[str, ...]:
    return normalized(token for line in split_lines(code + "\n", is_json) for token in line.tokens)


_START = attrgetter("start")


class FileStyle(NamedTuple):
    newline: str = "\n"
    # One level of indent.
    unit: str = "  "
    # The indent of a text that is cut from within an item.
    margin: str = ""
    # If the file is JSON, all of it: new code follows its habits.
    json: str | None = None

    @property
    def is_json(self) -> bool:
        return self.json is not None


class Layout:
    """One version of a text, as lines, tokens and top-level items. Offsets count from its start."""

    def __init__(self, text: str, style: FileStyle) -> None:
        self.text = text
        self.style = style

    def spliced(self, splices: Sequence[Splice]) -> "Layout":
        return layout_of(spliced(self.text, splices), self.style)

    @cached_property
    def _lexed(self) -> tuple[Token, ...]:
        return tuple(json_tokens(self.text) if self.style.is_json else Lexer(self.text).tokens())

    @cached_property
    def items(self) -> tuple[Attribute | Block, ...]:
        """Raises ParseError."""
        if self.style.is_json:
            return parse_json(self.text, is_configuration=False).items
        try:
            return parse_tokens(self.text, self._lexed).body.items
        except Fault:
            # Only this reading explains the fault.
            return parse_text(self.text).body.items

    @cached_property
    def lines(self) -> tuple[CodeLine, ...]:
        return _lines(self._lexed)

    @cached_property
    def tokens(self) -> list[Token]:
        """With the comments, and without the line ends."""
        return [token for line in self.lines for token in line.tokens]

    def nodes_at(self, offset: int) -> Iterator[Node]:
        """The nodes that hold a character, outermost first."""
        nodes: Sequence[Node] = self.items
        while (index := bisect_right(nodes, offset, key=_START)) > 0:
            node = nodes[index - 1]
            if node.end <= offset:
                return
            yield node
            nodes = node.items if isinstance(node, Object | Tuple) else node.children

    def tokens_in(self, start: int, end: int) -> list[Token]:
        return self.tokens[self._token_index(start) : self._token_index(end)]

    def comments_in(self, start: int, end: int) -> list[Token]:
        return [token for token in self.tokens_in(start, end) if token.kind == "COMMENT"]

    def normalized(self, node: Node) -> tuple[str, ...]:
        return normalized(self.tokens_in(node.start, node.end))

    def ends_in_heredoc(self, node: Node) -> bool:
        """Nothing may follow such a node on its line."""
        return self.tokens[self._token_index(node.end) - 1].kind == "HEREDOC_END"

    def row(self, offset: int) -> int:
        """The index in `lines` of the line that holds an offset."""
        return bisect_right(self.lines, offset, key=_START) - 1

    def line(self, offset: int) -> CodeLine:
        return self.lines[self.row(offset)]

    def same_line(self, first: int, second: int) -> bool:
        return self.row(first) == self.row(second)

    def starts_line(self, offset: int) -> bool:
        return self.line(offset).text_start == offset

    def ends_line(self, offset: int) -> bool:
        """Whether only comments follow."""
        return all(token.kind == "COMMENT" for token in self.tokens_in(offset, self.line(offset).end))

    def is_opening(self, line: CodeLine) -> bool:
        code = [token for token in line.tokens if token.kind != "COMMENT"]
        return bool(code) and code[-1].kind in OPENERS

    def comments_start(self, offset: int) -> int:
        """The start of the comment lines right above an offset's line, or else of that line."""
        row = self.row(offset)
        while row and self.lines[row - 1].is_comment:
            row -= 1
        return self.lines[row].start

    def end_of_content(self, closer: int) -> int:
        """Where a new last line goes: after any comments, and before the blank lines above a closer."""
        row = self.row(closer)
        while self.lines[row - 1].is_blank:
            row -= 1
        return self.lines[row].start

    def blanks_before(self, offset: int) -> int:
        """Where the spaces and tabs before an offset start."""
        while offset and self.text[offset - 1] in " \t":
            offset -= 1
        return offset

    def blanks_after(self, offset: int) -> int:
        while self.text[offset : offset + 1] in (" ", "\t"):
            offset += 1
        return offset

    def indent(self, offset: int) -> str:
        line = self.line(offset)
        return self.text[line.start : line.text_start]

    def inner_indent(self, opener: int, items: Sequence[Node]) -> str:
        """The indent of the items between a pair of brackets."""
        for item in reversed(items):
            if not self.same_line(opener, item.start) and self.starts_line(item.start):
                return self.indent(item.start)
        return self.indent(opener) + self.style.unit

    def newline(self, offset: int) -> str:
        """The line end in use at an offset, in a file that may mix them."""
        position = self.text.find("\n", max(offset - 1, 0))
        if position < 0:
            return self.style.newline
        return "\r\n" if self.text[position - 1 : position] == "\r" else "\n"

    def lay(self, code: str, offset: int, indent: str | None = None) -> str:
        """Code as it must read at an offset. Its first line gets no indent."""
        indent = self.indent(offset) if indent is None else indent
        return lay(code, indent, self.style.unit, self.newline(offset), self.style.is_json)

    def new_lines(self, offset: int, code: str, indent: str, above: int = 0, below: int = 0) -> Splice:
        """Insert code, between blank lines if wanted, at the start of a line or the end of the text."""
        newline = self.newline(offset)
        text = newline * above + indent + self.lay(code, offset, indent) + newline * below
        unfinished = offset > 0 and self.text[offset - 1] != "\n"
        return Splice(offset, offset, newline + text if unfinished else text + newline)

    def _token_index(self, offset: int) -> int:
        return bisect_left(self.tokens, offset, key=_START)


_remembered = lru_cache(maxsize=48)(Layout)


def layout_of(text: str, style: FileStyle) -> Layout:
    """Several rules edit the same block, and each edit is tried before it is made, so texts recur."""
    return _remembered(text, style) if len(text) <= _MOST_REMEMBERED else Layout(text, style)


def lay(code: str, indent: str, unit: str, newline: str, is_json: bool = False) -> str:
    """Give code an indent and line ends. A heredoc's body is its value, so it stays as it is."""
    if "\n" not in code:
        return code
    first, *rest = split_lines(code + "\n", is_json)[:-1]
    parts = [_line_text(code, first, newline)]
    for line in rest:
        own = code[line.start : line.text_start].replace("  ", unit)
        parts.append(indent + own + _line_text(code, line, newline) if line.tokens else "")
    return newline.join(parts)


def _line_text(code: str, line: CodeLine, newline: str) -> str:
    text = code[line.text_start : line.end]
    for token in line.tokens:
        if token.kind == "COMMENT" and "\n" in token.text:
            text = text.replace(token.text, token.text.replace("\r\n", "\n").replace("\n", newline))
    return text


def kind_of(item: Attribute | Block) -> str:
    return item.name if isinstance(item, Attribute) else item.kind


def style_near(document: Document, index: int) -> FileStyle:
    text, outline = document.text, document.outline
    offset = outline[index].end if outline else len(text)
    position = text.find("\n", offset)
    position = text.rfind("\n") if position < 0 else position
    newline = "\r\n" if position > 0 and text[position - 1] == "\r" else "\n"
    if document.is_json:
        match = re.search(_JSON_INDENT, text)
        return FileStyle(newline, match[1] if match else "  ", json=text)
    above, below = outline[max(index - _NEIGHBOURS, 0) : index + 1], outline[index + 1 : index + _NEIGHBOURS]
    for entry in filter(None, chain(*zip_longest(reversed(above), below))):
        if match := _FIRST_INDENT.match(text, entry.start, entry.end):
            own = text[text.rfind("\n", 0, entry.start) + 1 : entry.start]
            if unit := match[1].removeprefix(own):
                return FileStyle(newline, unit)
    return FileStyle(newline)
