"""Text to tokens. A stack of open brackets settles which line ends count, and where templates end."""

from collections.abc import Generator, Iterator

from codemod.syntax.errors import MAX_NESTING, TOO_DEEP, Fault
from codemod.syntax.nodes import Token
from codemod.syntax.patterns import COMMENT, GAP, regex, sure_regex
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
    "": "END",
}
_OPENERS = frozenset(("LBRACE", "LBRACKET", "LPAREN"))
_CLOSERS = frozenset(("RBRACE", "RBRACKET", "RPAREN", "SEQUENCE_END"))
_LABELS = frozenset(("NAME", "STRING", *KEYWORDS.values()))
_STRUCTURAL = _OPENERS | _CLOSERS | {"COMMA", "FOR", "QUOTE", "HEREDOC", "END"}

_ESCAPE = r'\\(?:[nrt"\\]|(?:u|U0000)(?![dD][89a-fA-F])[0-9a-fA-F]{4}|U00(?:0[1-9a-fA-F]|10)[0-9a-fA-F]{4})'
# Bytes that are not UTF-8 are decoded to this range.
_UNDECODED = r"\udc80-\udcff"
_QUOTED_TEXT = rf'(?:[^"\\$%\r\n{_UNDECODED}]++|\$\$\{{|%%\{{|[$%](?!\{{)|{_ESCAPE})*+'
# Every non-ASCII character matches; `is_identifier` then has the last word.
_NAME = r"[^\x00-@\[-^`{-\x7f][^\x00-,./:-@\[-^`{-\x7f]*+"
# A token's `leading` with its first line end, and the token. A name takes its plain `.steps` along.
_token = sure_regex(
    rf"([ \t]*+(?:(?:{COMMENT})[ \t]*+)*+(?:(\r?\n){GAP})?+)"
    rf"(?:({_NAME})((?:\.[A-Za-z_][-\w]*+(?![^\x00-\x7f]))++)?+"
    r"|([{}\[\](),]|[=!<>]=|=>|&&|\|\||::|\.\.\.|~\}|[-=.?:!+*%>]|/(?!\*)|<(?!<)|\Z)"
    rf'|("{_QUOTED_TEXT}")|([0-9](?:\.*+(?:[0-9]|[eE][+-]?[0-9]))*+)|(<<-?{_NAME}\r?\n)|(<<|/\*|[\s\S]))'
)
_LINE_END, _WORD, _STEPS = 2, 3, 4
_GROUP_KINDS = (None, None, None, "NAME", "NAME", None, "STRING", "NUMBER", "HEREDOC", None)
_star = regex(rf"{GAP}\*")
quoted_text = sure_regex(_QUOTED_TEXT)
_bare_text = sure_regex(r"(?:[^$%]++|\$\$\{|%%\{|[$%](?!\{))*+")
_marker_line = regex(rf"[{BLANKS}]*+([^\s{BLANKS}]++)[{BLANKS}]*+(?=\r?\n)")
# Runs on over each line that has a character which no marker's line can have.
_heredoc_lines = sure_regex(
    rf"(?:[^$%\r\n{_UNDECODED}]++|\n(?=[-\w ]*+[!-~])|\$\$\{{|%%\{{|[$%](?!\{{))*+(\r?\n)?"
)

_new = tuple.__new__


class Lexer:
    """Reads tokens on demand, so that the first fault in the text is the one reported.

    With `end`, the text is taken to stop there, which must be between two tokens outside any template.
    """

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
        # Even where lines count, none ends after a comma or at the start of an object.
        line_can_end, previous = False, ""
        while True:
            match = _token.match(text, position, end)
            group = match.lastindex or 0
            leading, line_end, word = match.group(1, _LINE_END, _WORD if group == _STEPS else group)
            if line_end and line_can_end:
                start, after = match.span(_LINE_END)
                yield _new(Token, ("NEWLINE", line_end, start, after, text[position:start]))
                leading, position, previous = leading[after - position :], after, "NEWLINE"
            start = position + len(leading) if leading else position
            position = start + len(word)
            kind = _KINDS.get(word) or _GROUP_KINDS[group]
            if kind is None or (group <= _STEPS and not word.isascii()):
                _check_name(word, start)
            if kind == "RBRACE" and floor and len(stack) == floor:
                kind = "SEQUENCE_END"
            token = _new(Token, (kind, word, start, position, leading))
            yield token
            line_can_end = lines_count
            if kind in _STRUCTURAL:
                if kind == "COMMA":
                    line_can_end = False
                elif kind in _OPENERS:
                    self._push(token, lines_count)
                    if kind == "LBRACE":
                        line_can_end, lines_count = lines_count and previous in _LABELS, True
                        kind = kind if line_can_end else "OBJECT"
                    # Unlike any other brackets, those of `[*]` do not hide line ends.
                    elif not _star.match(text, position):
                        lines_count = line_can_end = False
                elif kind == "END" or kind == "SEQUENCE_END":
                    return position
                elif kind in _CLOSERS:
                    if len(stack) == floor:
                        raise Fault(start, f'this "{word}" closes nothing')
                    lines_count = line_can_end = stack.pop()[1]
                elif kind != "FOR":
                    position = yield from self._template(token)
                elif previous == "OBJECT":
                    lines_count = line_can_end = False
            if group == _STEPS:
                for word in match[_STEPS][1:].split("."):
                    start = position + 1
                    yield _new(Token, ("DOT", ".", position, start, ""))
                    kind, position = KEYWORDS.get(word, "NAME"), start + len(word)
                    yield _new(Token, (kind, word, start, position, ""))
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
