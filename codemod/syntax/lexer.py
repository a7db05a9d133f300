"""Text to tokens. A stack of open brackets settles which line ends count, and where templates end."""

import re
from collections.abc import Generator, Iterator

from codemod.syntax.errors import MAX_NESTING, TOO_DEEP, Fault
from codemod.syntax.nodes import Token
from codemod.syntax.strings import BLANKS, is_identifier

KEYWORDS = {word: word.upper() for word in ("for", "in", "if", "else", "endif", "endfor")}
_KINDS = {
    **KEYWORDS,
    **dict.fromkeys(("+", "/", "%", "==", "!=", "<", "<=", ">", ">=", "&&", "||"), "OPERATOR"),
    "-": "MINUS",
    "*": "STAR",
    "!": "BANG",
    "?": "QUESTION",
    ":": "COLON",
    "::": "DOUBLE_COLON",
    "=": "EQUALS",
    "=>": "ARROW",
    ",": "COMMA",
    ".": "DOT",
    "...": "ELLIPSIS",
    '"': "QUOTE",
    "{": "LBRACE",
    "}": "RBRACE",
    "[": "LBRACKET",
    "]": "RBRACKET",
    "(": "LPAREN",
    ")": "RPAREN",
    "~}": "SEQUENCE_END",
    "\n": "NEWLINE",
    "\r\n": "NEWLINE",
    "": "END",
}
_OPENERS = frozenset(("LBRACE", "LBRACKET", "LPAREN"))
_CLOSERS = frozenset(("RBRACE", "RBRACKET", "RPAREN", "SEQUENCE_END"))
_LABELS = frozenset(("NAME", "STRING", *KEYWORDS.values()))
_STRUCTURAL = _OPENERS | _CLOSERS | {"NEWLINE", "COMMA", "FOR", "QUOTE", "HEREDOC", "END"}

COMMENT = r"(?:#|//)[^\r\n]*+(?:\r(?!\n)[^\r\n]*+)*+|/\*[^*]*+\*++(?:[^/][^*]*+\*++)*+/"
ESCAPE = r'\\(?:[nrt"\\]|(?:u|U0000)(?![dD][89a-fA-F])[0-9a-fA-F]{4}|U00(?:0[1-9a-fA-F]|10)[0-9a-fA-F]{4})'
# Bytes that are not UTF-8 are decoded to this range.
_UNDECODED = r"\udc80-\udcff"
_QUOTED_TEXT = rf'(?:[^"\\$%\r\n{_UNDECODED}]++|\$\$\{{|%%\{{|[$%](?!\{{)|{ESCAPE})*+'
# Every non-ASCII character matches; `is_identifier` then has the last word.
_NAME = r"[^\x00-@\[-^`{-\x7f][^\x00-,./:-@\[-^`{-\x7f]*+"
_TOKEN = (
    rf'(?:({_NAME})|([\n{{}}\[\](),]|[=!<>]=|=>|&&|\|\||::|\.\.\.|~\}}|\r\n|[-=.?:!+*%>]|/(?!\*)|<(?!<)|\Z)|("{_QUOTED_TEXT}")'
    rf"|([0-9](?:\.*+(?:[0-9]|[eE][+-]?[0-9]))*+)|(<<-?{_NAME}\r?\n)|(<<|/\*|[\s\S]))"
)
_GROUP_KINDS = (None, None, "NAME", None, "STRING", "NUMBER", "HEREDOC", None)

_on_this_line = re.compile(rf"([ \t]*+(?:(?:{COMMENT})[ \t]*+)*+){_TOKEN}").match
_on_any_line = re.compile(rf"([ \t\n]*+(?:(?:\r\n|{COMMENT})[ \t\n]*+)*+){_TOKEN}").match
_quoted_text = re.compile(_QUOTED_TEXT).match
_bare_text = re.compile(r"(?:[^$%]++|\$\$\{|%%\{|[$%](?!\{))*+").match
# Stops before a line that holds only a word, since that may be the closing marker.
_MARKER_LINE = rf"[{BLANKS}]*+([^\s$%{_UNDECODED}]++)[{BLANKS}]*+(?=\r?\n)"
_marker_line = re.compile(_MARKER_LINE).match
_heredoc_line = re.compile(rf"(?:[^$%\r\n{_UNDECODED}]++|\$\$\{{|%%\{{|[$%](?!\{{))*+(\r?\n)?").match

_new = tuple.__new__


class Lexer:
    """Reads tokens on demand, so that the first fault in the text is the one reported."""

    def __init__(self, text: str) -> None:
        self.text = text
        # Each open bracket or template, and whether line ends counted outside it.
        self.open: list[tuple[Token, bool]] = []

    def tokens(self, position: int = 0, lines_count: bool = True, leading: str = "") -> Iterator[Token]:
        """The tokens from `position` up to END. `leading` is given to the first of them."""
        stream = self._code(position, lines_count)
        if leading:
            first = next(stream)
            yield first._replace(leading=leading + first.leading)
        yield from stream

    def bare_template(self) -> Iterator[Token]:
        """The whole text as a template with no delimiters, as JSON strings hold them."""
        opener = Token("HEREDOC", "", 0, 0)
        yield opener._replace(kind="QUOTE")
        yield from self._template(opener._replace(kind="BARE"))

    def _code(self, position: int, lines_count: bool) -> Generator[Token, None, int]:
        """Tokens up to the end of the text, or of the template sequence that is open."""
        text, stack, floor = self.text, self.open, len(self.open)
        scan, previous = _on_any_line, ""
        while True:
            match = scan(text, position)
            assert match is not None and match.lastindex is not None
            group = match.lastindex
            leading, word = match.group(1, group)
            start = position + len(leading)
            position = start + len(word)
            kind = _KINDS.get(word) or _GROUP_KINDS[group]
            if kind is None or (group == 2 and not word.isascii()):
                _check_name(word, start)
            if kind == "RBRACE" and floor and len(stack) == floor:
                kind = "SEQUENCE_END"
            token = _new(Token, (kind, word, start, position, leading))
            yield token
            scan = _on_this_line if lines_count else _on_any_line
            if kind in _STRUCTURAL:
                if kind == "NEWLINE" or kind == "COMMA":
                    scan = _on_any_line
                elif kind in _OPENERS:
                    self._push(token, lines_count)
                    opens_block = kind == "LBRACE" and lines_count and previous in _LABELS
                    lines_count = kind == "LBRACE"
                    scan = _on_this_line if opens_block else _on_any_line
                elif kind == "END" or kind == "SEQUENCE_END":
                    return position
                elif kind in _CLOSERS:
                    lines_count = stack.pop()[1]
                    scan = _on_this_line if lines_count else _on_any_line
                elif kind != "FOR":
                    position = yield from self._template(token)
                elif previous == "OBJECT":
                    lines_count, scan = False, _on_any_line
                if kind == "LBRACE" and scan is _on_any_line:
                    kind = "OBJECT"
            previous = kind or ""

    def _push(self, opener: Token, lines_count: bool) -> None:
        if len(self.open) >= MAX_NESTING:
            raise Fault(opener.start, TOO_DEEP)
        self.open.append((opener, lines_count))

    def _template(self, opener: Token) -> Generator[Token, None, int]:
        text, position = self.text, opener.end
        if opener.kind == "HEREDOC":
            _check_name(_marker(opener), opener.start + opener.text.index(_marker(opener), 2))
        while True:
            end, closer = self._text(opener, position)
            if end > position:
                yield Token("TEXT", text[position:end], position, end)
            if closer is not None:
                yield closer
                return closer.end
            if not text.startswith(("${", "%{"), end):
                raise _template_fault(text, end, opener)
            position = end + (3 if text.startswith("~", end + 2) else 2)
            kind = "INTERPOLATION" if text[end] == "$" else "DIRECTIVE"
            sequence = Token(kind, text[end:position], end, position)
            yield sequence
            self._push(sequence, False)
            position = yield from self._code(position, False)
            self.open.pop()

    def _text(self, opener: Token, position: int) -> tuple[int, Token | None]:
        """Where the literal text of a template ends, and the closer if that is what ends it."""
        if opener.kind == "HEREDOC":
            return self._heredoc_text(opener, position)
        quoted = opener.kind == "QUOTE"
        match = (_quoted_text if quoted else _bare_text)(self.text, position)
        assert match is not None
        end, closer = match.end(), '"' if quoted else ""
        closed = self.text[end : end + 1] == closer
        return end, Token("QUOTE_END", closer, end, end + len(closer)) if closed else None

    def _heredoc_text(self, opener: Token, position: int) -> tuple[int, Token | None]:
        text, marker = self.text, _marker(opener)
        at_line_start = position == opener.end
        while True:
            if at_line_start and (line := _marker_line(text, position)) and line[1] == marker:
                return position, Token("HEREDOC_END", line[0], position, line.end())
            line = _heredoc_line(text, position)
            assert line is not None
            position, at_line_start = line.end(), True
            if line[1] is None:
                return position, None


def _marker(opener: Token) -> str:
    return opener.text.lstrip("<-").rstrip("\r\n")


def _check_name(word: str, start: int) -> None:
    if not is_identifier(word):
        bad = next(i for i, char in enumerate(word) if not is_identifier("a" + char if i else char))
        raise Fault(start + bad, "")


def _template_fault(text: str, offset: int, opener: Token) -> Fault:
    found = text[offset : offset + 1]
    if opener.kind == "HEREDOC" and not found:
        line = text.count("\n", 0, opener.start) + 1
        expected = f"expected {_marker(opener)} on a line of its own, with a line end after it"
        return Fault(offset, f"the heredoc that starts on line {line} is never closed: {expected}")
    if not found or text.startswith(("\n", "\r\n"), offset):
        return Fault(offset, 'expected a closing " before the end of the line')
    if found == "\\":
        valid = r"\n, \r, \t, \", \\, \uNNNN or \UNNNNNNNN"
        return Fault(offset, rf"invalid escape: expected {valid} (write \\ for a backslash)")
    return Fault(offset, "")
