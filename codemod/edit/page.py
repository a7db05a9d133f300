"""One version of a stretch of a file, with what an edit needs to know of its layout."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter
from pathlib import Path

from codemod.edit.errors import OutOfView
from codemod.edit.lines import OPENERS, Line, essence, lexed, split_lines
from codemod.edit.memo import by_text
from codemod.edit.splices import Splice, spliced
from codemod.syntax import Attribute, Block, Document, Node, Token
from codemod.syntax.errors import Fault
from codemod.syntax.parser import parse_text, parse_tokens

# What the name of an item starts with if it stands in for others.
STAND_IN = "tfmend_folded_"

_START = attrgetter("start")


@dataclass(frozen=True, slots=True)
class Style:
    newline: str = "\n"
    # One level of indent.
    unit: str = "  "
    is_json: bool = False
    # The indent of a page that is cut from within an item.
    margin: str = ""
    # Whether the page is one line, with none of those that it may be aligned with.
    is_lone: bool = False
    # In JSON: reads about so many characters from the start, unfolded, and tells whether that is all.
    opening: Callable[[int], tuple[str, bool]] | None = None


@by_text
def _parse(text: str, is_json: bool) -> tuple[Attribute | Block, ...]:
    if not is_json:
        try:
            return parse_tokens(text, lexed(text)).body.items
        except Fault:
            return parse_text(text).body.items
    document = Document(Path("terraform.tfvars.json"), text.encode("utf-8", "surrogateescape"))
    document.check()
    return tuple(document.item(entry) for entry in document.outline)


class Page:
    """Whole lines that hold whole top-level items. Offsets count from the start of the page.

    `holes` are the ranges that stand in for folded code.
    """

    def __init__(self, text: str, style: Style, holes: tuple[tuple[int, int], ...] = ()) -> None:
        self.text = text
        self.style = style
        self.holes = holes

    def spliced(self, splices: Sequence[Splice]) -> "Page":
        """Raises OutOfView if a splice touches a hole, other than at its end."""
        text, holes, shift, index = spliced(self.text, splices), [], 0, 0
        for start, end in self.holes:
            while index < len(splices) and (splice := splices[index]).start < end:
                if splice.end >= start:
                    raise OutOfView("the edit reaches folded code")
                shift += len(splice.text) - (splice.end - splice.start)
                index += 1
            holes.append((start + shift, end + shift))
        return Page(text, self.style, tuple(holes))

    @cached_property
    def items(self) -> tuple[Attribute | Block, ...]:
        """Raises ParseError."""
        return _parse(self.text, self.style.is_json)

    @cached_property
    def lines(self) -> tuple[Line, ...]:
        return split_lines(self.text, self.style.is_json)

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
            nodes = node.children

    def tokens_in(self, start: int, end: int) -> list[Token]:
        return self.tokens[self._token_index(start) : self._token_index(end)]

    def comments_in(self, start: int, end: int) -> list[Token]:
        return [token for token in self.tokens_in(start, end) if token.kind == "COMMENT"]

    def essence(self, node: Node) -> tuple[str, ...]:
        return essence(self.tokens_in(node.start, node.end))

    def ends_in_heredoc(self, node: Node) -> bool:
        """Nothing may follow such a node on its line."""
        return self.tokens[self._token_index(node.end) - 1].kind == "HEREDOC_END"

    def row(self, offset: int) -> int:
        """The index in `lines` of the line that holds an offset."""
        return bisect_right(self.lines, offset, key=_START) - 1

    def line(self, offset: int) -> Line:
        return self.lines[self.row(offset)]

    def same_line(self, first: int, second: int) -> bool:
        return self.row(first) == self.row(second)

    def starts_line(self, offset: int) -> bool:
        return self.line(offset).text_start == offset

    def ends_line(self, offset: int) -> bool:
        """Whether only comments follow."""
        return all(token.kind == "COMMENT" for token in self.tokens_in(offset, self.line(offset).end))

    def is_opening(self, line: Line) -> bool:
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
        """Insert code, between blank lines if wanted, at the start of a line or the end of the page."""
        newline = self.newline(offset)
        text = newline * above + indent + self.lay(code, offset, indent) + newline * below
        unfinished = offset > 0 and self.text[offset - 1] != "\n"
        return Splice(offset, offset, newline + text if unfinished else text + newline)

    def _token_index(self, offset: int) -> int:
        return bisect_left(self.tokens, offset, key=_START)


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


def _line_text(code: str, line: Line, newline: str) -> str:
    text = code[line.text_start : line.end]
    for token in line.tokens:
        if token.kind == "COMMENT" and "\n" in token.text:
            text = text.replace(token.text, token.text.replace("\r\n", "\n").replace("\n", newline))
    return text
