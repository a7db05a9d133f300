"""Text to tokens. A stack of open brackets settles which line ends count, and where templates end."""

from collections.abc import Generator, Iterator

from codemod.syntax.errors import MAX_NESTING, TOO_DEEP, Fault
from codemod.syntax.nodes import Token
from codemod.syntax.patterns import COMMENT, GAP, Pattern, SurePattern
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

_ESCAPE = r'\\(?:[nrt"\\]|(?:u|U0000)(?![dD][89a-fA-F])[0-9a-fA-F]{4}|U00(?:0[1-9a-fA-F]|10)[0-9a-fA-F]{4})'
# Bytes that are not UTF-8 are decoded to this range.
_UNDECODED = r"\udc80-\udcff"
_QUOTED_TEXT = rf'(?:[^"\\$%\r\n{_UNDECODED}]++|\$\$\{{|%%\{{|[$%](?!\{{)|{_ESCAPE})*+'
# Every non-ASCII character matches; `is_identifier` then has the last word.
_NAME = r"[^\x00-@\[-^`{-\x7f][^\x00-,./:-@\[-^`{-\x7f]*+"
_TOKEN = (
    rf'(?:({_NAME})|([\n{{}}\[\](),]|[=!<>]=|=>|&&|\|\||::|\.\.\.|~\}}|\r\n|[-=.?:!+*%>]|/(?!\*)|<(?!<)|\Z)|("{_QUOTED_TEXT}")'
    rf"|([0-9](?:\.*+(?:[0-9]|[eE][+-]?[0-9]))*+)|(<<-?{_NAME}\r?\n)|(<<|/\*|[\s\S]))"
)
_GROUP_KINDS = (None, None, "NAME", None, "STRING", "NUMBER", "HEREDOC", None)

_on_this_line = SurePattern(rf"([ \t]*+(?:(?:{COMMENT})[ \t]*+)*+){_TOKEN}")
_on_any_line = SurePattern(f"({GAP}){_TOKEN}")
_star = Pattern(rf"{GAP}\*")
quoted_text = SurePattern(_QUOTED_TEXT)
_bare_text = SurePattern(r"(?:[^$%]++|\$\$\{|%%\{|[$%](?!\{))*+")
_marker_line = Pattern(rf"[{BLANKS}]*+([^\s{BLANKS}]++)[{BLANKS}]*+(?=\r?\n)")
# Runs on over each line that has a character which no marker's line can have.
_heredoc_lines = SurePattern(
    rf"(?:[^$%\r\n{_UNDECODED}]++|\n(?=[-\w ]*+[!-~])|\$\$\{{|%%\{{|[$%](?!\{{))*+(\r?\n)?"
)

_new = tuple.__new__


class Lexer:
    """Reads tokens on demand, so that the first fault in the text is the one reported."""

    def __init__(self, text: str, end: int | None = None) -> None:
        self.text = text
        self._end = len(text) if end is None else end
        # Each open bracket or template, and whether line ends counted outside it.
        self.open: list[tuple[Token, bool]] = []

    def bare_template(self) -> Iterator[Token]:
        """The whole text as a template with no delimiters, as JSON strings hold them."""
        opener = Token("QUOTE", "", 0, 0)
        yield opener
        end = yield from self._template(opener)
        yield Token("END", "", end, end)

    def tokens(self, position: int = 0, lines_count: bool = True) -> Generator[Token, None, int]:
        """Tokens up to the end of the text, or of the template sequence that is open."""
        text, end, stack, floor = self.text, self._end, self.open, len(self.open)
        scan, previous = _on_any_line, ""
        while True:
            match = scan.match(text, position, end)
            group = match.lastindex or 0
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
                    if kind == "LBRACE":
                        opens_block, lines_count = lines_count and previous in _LABELS, True
                        scan, kind = (_on_this_line, kind) if opens_block else (_on_any_line, "OBJECT")
                    # Unlike any other brackets, those of `[*]` do not hide line ends.
                    elif not _star.match(text, position):
                        lines_count, scan = False, _on_any_line
                elif kind == "END" or kind == "SEQUENCE_END":
                    return position
                elif kind in _CLOSERS:
                    if len(stack) == floor:
                        raise Fault(start, f'this "{word}" closes nothing')
                    lines_count = stack.pop()[1]
                    scan = _on_this_line if lines_count else _on_any_line
                elif kind != "FOR":
                    position = yield from self._template(token)
                elif previous == "OBJECT":
                    lines_count, scan = False, _on_any_line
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
            position = yield from self.tokens(position, False)
            self.open.pop()

    def _text(self, opener: Token, position: int) -> tuple[int, Token | None]:
        """Where the literal text of a template ends, and the closer if that is what ends it."""
        if opener.kind == "HEREDOC":
            end, after = heredoc_text(self.text, position, _marker(opener), position == opener.end)
            return end, None if after is None else Token("HEREDOC_END", self.text[end:after], end, after)
        quoted = opener.text == '"'
        match = (quoted_text if quoted else _bare_text).match(self.text, position)
        end, closer = match.end(), '"' if quoted else ""
        closed = self.text[end : end + 1] == closer
        return end, Token("QUOTE_END", closer, end, end + len(closer)) if closed else None


def next_on_line(text: str, position: int) -> Token:
    """The token after an offset at which a line end counts."""
    match = _on_this_line.match(text, position)
    group = match.lastindex or 0
    return Token(
        _KINDS.get(match[group]) or _GROUP_KINDS[group] or "", match[group], *match.span(group), match[1]
    )


def heredoc_text(text: str, position: int, marker: str, at_line_start: bool) -> tuple[int, int | None]:
    """Where a heredoc's literal text ends, and where the closing marker ends if that is what comes next."""
    while True:
        if at_line_start and (line := _marker_line.match(text, position)) and line[1] == marker:
            return position, line.end()
        lines = _heredoc_lines.match(text, position)
        position, at_line_start = lines.end(), True
        if lines[1] is None:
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
