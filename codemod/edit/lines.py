"""Text as `terraform fmt` sees it: a line ends at no line break within a heredoc or a comment."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from codemod.syntax import Token, trivia
from codemod.syntax.lexer import Lexer

OPENERS = frozenset(("LBRACE", "LBRACKET", "LPAREN", "INTERPOLATION", "DIRECTIVE"))
CLOSERS = frozenset(("RBRACE", "RBRACKET", "RPAREN", "SEQUENCE_END"))

_JSON_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|\r?\n|[][{},:]|[^][{},:"\s]+')
_JSON_KINDS = {"{": "LBRACE", "}": "RBRACE", "[": "LBRACKET", "]": "RBRACKET", ",": "COMMA", "\n": "NEWLINE"}


class Line(NamedTuple):
    """`end` is where the line end starts, and `next` where the next line does."""

    start: int
    end: int
    next: int
    tokens: tuple[Token, ...]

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


@lru_cache(maxsize=8)
def split_lines(text: str, is_json: bool = False) -> tuple[Line, ...]:
    """The last line has no line end, and may be empty. Raises Fault."""
    lines, start = [], 0
    held: list[Token] = []
    for token in _json_tokens(text) if is_json else _hcl_tokens(text):
        if token.kind == "NEWLINE":
            lines.append(Line(start, token.start, token.end, tuple(held)))
            start, held = token.end, []
        elif token.kind != "END":
            held.append(token)
    return (*lines, Line(start, len(text), len(text), tuple(held)))


@lru_cache(maxsize=4)
def lexed(text: str) -> tuple[Token, ...]:
    """Both the lines and the tree of a text are made of these. Raises Fault."""
    return tuple(Lexer(text).tokens())


def _hcl_tokens(text: str) -> Iterator[Token]:
    for token in lexed(text):
        if token.leading.strip(" \t"):
            yield from trivia(token)
        yield token


def _json_tokens(text: str) -> Iterator[Token]:
    for match in _JSON_TOKEN.finditer(text):
        yield Token(_JSON_KINDS.get(match[0][-1], "JSON"), match[0], *match.span())


def net_brackets(tokens: Iterable[Token]) -> int:
    return sum((token.kind in OPENERS) - (token.kind in CLOSERS) for token in tokens)


def essence(tokens: Iterable[Token]) -> tuple[str, ...]:
    """Code without its layout, comments and trailing commas, for comparing."""
    words: list[str] = []
    for token in tokens:
        if token.kind in CLOSERS and words[-1:] == [","]:
            words.pop()
        if token.kind != "COMMENT":
            words.append(token.text)
    return tuple(words)


def essence_of(code: str, is_json: bool = False) -> tuple[str, ...]:
    return essence(token for line in split_lines(code + "\n", is_json) for token in line.tokens)
