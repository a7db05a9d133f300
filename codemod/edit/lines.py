"""Text as `terraform fmt` sees it: a line ends at no line break within a heredoc or a comment."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from codemod.edit.memo import by_text
from codemod.syntax import Token, trivia
from codemod.syntax.lexer import Lexer
from codemod.syntax.patterns import portable

OPENERS = frozenset(("LBRACE", "LBRACKET", "LPAREN", "INTERPOLATION", "DIRECTIVE"))
CLOSERS = frozenset(("RBRACE", "RBRACKET", "RPAREN", "SEQUENCE_END"))

_STEPS = dict.fromkeys(OPENERS, 1) | dict.fromkeys(CLOSERS, -1)

_JSON_TOKEN = portable(r'"(?:[^"\\]++|\\.)*+"|\r?\n|[][{},:]|[^][{},:"\s]+')
_JSON_KINDS = {"{": "LBRACE", "}": "RBRACE", "[": "LBRACKET", "]": "RBRACKET", ",": "COMMA", "\n": "NEWLINE"}


@dataclass(eq=False, slots=True)
class Line:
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


@by_text
def split_lines(text: str, is_json: bool = False) -> tuple[Line, ...]:
    """The last line has no line end, and may be empty. Raises Fault."""
    lines, start = [], 0
    held: list[Token] = []
    net = equals = net_at_equals = 0
    for token in _json_tokens(text) if is_json else _hcl_tokens(text):
        kind = token.kind
        if kind in ("NEWLINE", "END"):
            lines.append(Line(start, token.start, token.end, held, net, equals, net == net_at_equals))
            start, held, net, equals = token.end, [], 0, 0
            continue
        if kind in _STEPS:
            net += _STEPS[kind]
        elif kind == "EQUALS" and not equals:
            equals, net_at_equals = len(held), net
        held.append(token)
    return tuple(lines)


@by_text
def lexed(text: str) -> tuple[Token, ...]:
    """Both the lines and the tree of a text are made of these. Raises Fault."""
    return tuple(Lexer(text).tokens())


def _hcl_tokens(text: str) -> list[Token]:
    found: list[Token] = []
    for token in lexed(text):
        if token.leading.strip(" \t"):
            found += trivia(token)
        found.append(token)
    return found


def _json_tokens(text: str) -> Iterator[Token]:
    for match in re.finditer(_JSON_TOKEN, text):
        yield Token(_JSON_KINDS.get(match[0][-1], "JSON"), match[0], *match.span())
    yield Token("END", "", len(text), len(text))


def essence(tokens: Iterable[Token]) -> tuple[str, ...]:
    """Code without its layout, comments and trailing commas, for comparing."""
    words: list[str] = []
    for token in tokens:
        if token.kind in CLOSERS and words[-1:] == [","]:
            words.pop()
        if token.kind != "COMMENT":
            words.append(token.text)
    return tuple(words)


@by_text
def essence_of(code: str, is_json: bool = False) -> tuple[str, ...]:
    return essence(token for line in split_lines(code + "\n", is_json) for token in line.tokens)
