"""Steps over common, certainly valid code many times faster than the parser can build its tree.

`scan` finds a file's top-level items this way. The Recognizer never calls anything invalid: on whatever it
does not know it raises Unsure, and the parser decides.
"""

import re
from functools import lru_cache

from codemod.syntax.errors import ParseError
from codemod.syntax.lexer import heredoc_text, quoted_text
from codemod.syntax.nodes import Attribute, Block, Entry, entry_of
from codemod.syntax.parser import parse_item
from codemod.syntax.patterns import BLOCK_COMMENT, COMMENT, GAP, regex, sure_regex
from codemod.syntax.strings import BOM


class Unsure(Exception):
    pass


# Well within both the parser's limit and Python's stack.
_MAX_DEPTH = 40

# Ranges match more quickly than `\w` does.
NAME = r"[A-Za-z_][-0-9A-Z_a-z]*+"
_TEXT = r"[ !#&-\[\]-~]*+"
_WORD = rf'(?:"{_TEXT}"|{NAME})'
LABELS = rf"(?:{_WORD}[ \t]*+)*+"
_DOTTED = rf"{NAME}(?:\.{NAME})*+"
_STRING = rf'"{_TEXT}(?:\$\{{{_DOTTED}\}}{_TEXT})*+"'
_NUMBER = r"\d++(?:\.\d++)?+(?![\w.])"
# A dotted name, a number, or a string whose only interpolations are dotted names.
_ATOM = rf"(?:{_STRING}|{_DOTTED}|{_NUMBER})"
_LINE_END = r"(?:(?:\n|\r\n|#[^\n]*+|//[^\n]*+)[ \t\n]*+)"
_BLANK = rf"[ \t]*+{_LINE_END}*+"
_blank = sure_regex(_BLANK)
_FLAT_ITEMS = rf"[ \n]*+(?:(?:{_ATOM}|\{{\}}|\[\])[ \n]*+(?:,[ \n]*+|(?=[)\]])))*+"
# A flat value: an atom, a call or a list of atoms, an empty object, or a name with plain indexes.
_FLAT = (
    rf"(?:{NAME}\({_FLAT_ITEMS}\)|{_DOTTED}(?:\[(?:\d++|{_DOTTED})\](?:\.{NAME})*+)*+"
    rf"|{_STRING}|{_NUMBER}|\[(?![ \n]*+for){_FLAT_ITEMS}\]|\{{\}})"
)
# The start of an object that has lines of its own, and is not a loop.
_OPEN_OBJECT = r"\{(?=\r?\n[ \t]*+(?!for)[\w\"])"

# Blocks. Which group of a pattern matched last tells what was found.
_FLAT_LINE = rf"{_FLAT}(?:(\n *+\}})|(?=[ \t]*+[\n\r#])())"
_next_line = regex(
    rf"[ \t]*+{_LINE_END}++(?:({NAME})[ \t]*+(?:=[ \t]*+(?:{_FLAT_LINE}|())|{LABELS}(\{{))|(\}})|(/\*))"
)
_LAST_ATTRIBUTE, _FLAT_ATTRIBUTE, _ATTRIBUTE, _BLOCK, _CLOSER, _COMMENT = range(2, 8)
_ENDINGS = (_LAST_ATTRIBUTE, _CLOSER)
_block_comment = regex(BLOCK_COMMENT)
_one_line_body = regex(rf"[ \t]*+(?:({NAME}[ \t]*+=[ \t]*+)|\}})")
_closer_on_line = regex(r"[ \t]*+\}")

# Expressions.
_operand = regex(
    rf"[-!]*+(?:{NAME}(?:::{NAME})*+(\()|{_ATOM}|(?:(\{{)|(\[)|(\()){_BLANK}(for(?![\w-]))?+"
    rf'|(")|<<-?({NAME})\r?\n)'
)
_CALL, _OBJECT, _TUPLE, _PARENTHESIS, _FOR, _QUOTE, _HEREDOC = range(1, 8)
_STEPS = rf"(?:\.{NAME}|\[(?:\d++|\*)\]|\.\d++(?!\w|\.+(?:\d|[eE][-+]?\d))|\.\*(?:\.{NAME})*+(?!\.))*+"
_AFTER_OPERAND = r"(?:(\?)|(:)|(\[)|([=!<>]=|&&|\|\||[-+*%>]|<(?!<)|/(?![/*])))"
_tail_on_line = sure_regex(rf"{_STEPS}(?:[ \t]*+{_AFTER_OPERAND}[ \t]*+)?")
_tail_in_brackets = sure_regex(rf"{_STEPS}{_BLANK}(?:{_AFTER_OPERAND}{_BLANK})?")
_QUESTION, _COLON, _INDEX = 1, 2, 3
_loop = regex(rf"[ \t]++{NAME}(?:[ \t]*+,[ \t]*+{NAME})?+[ \t]++in(?![\w-]){_BLANK}")
_filter = regex(rf"if(?![\w-]){_BLANK}")
_atomic_items = sure_regex(rf"{_BLANK}(?:{_ATOM}(?:,{_BLANK}|(?=[)\]])))*+")

# Objects.
_KEY = rf"{_WORD}[ \t]*+[=:][ \t]*+"
_BEFORE_PAIR = rf"(?:(?<=\{{)|[ \t]*+(?:,|(?=[\n\r#}}]|//))){_BLANK}"
_flat_pairs = regex(rf"{_BEFORE_PAIR}(?:{_KEY}{_FLAT}{_BEFORE_PAIR})*+(?:(\}})|({_KEY})({_OPEN_OBJECT})?+)?+")
_OBJECT_END, _PLAIN_KEY, _INNER_OBJECT = 1, 2, 3
_equals = regex(r"[ \t]*+[=:][ \t]*+")

# Top-level items.
# A gap, and the start of an item if it has a common form. The usual labels come apart in the same match.
_header = sure_regex(
    rf'{GAP}(?:({NAME})(?: "([-\w]++)"(?: "([-\w]++)")?+ \{{|[ \t]*+(?:=[ \t]*+|({LABELS})\{{)))?+'
)
_line_end = regex(r"[ \t]*+(?:\n|\r\n|#|//|\Z)")
# Everything that holds no brace of its own, then the brace or the template that comes next.
_to_next_brace = regex(
    r'[^{}"#/<]*+(?:(?:"[^"\\$%\n]*+(?:(?:\\.|\$\{[^{}"#/<]*+\})[^"\\$%\n]*+)*+"'
    rf'|{COMMENT}|/(?!\*)|<(?!<))[^{{}}"#/<]*+)*+(?:(\{{)|(\}})|(")|<<-?({NAME})\r?\n)'
)
_OPENING_BRACE, _CLOSING_BRACE, _MARKER = 1, 2, 4


@lru_cache(maxsize=4096)
def split_labels(labels: str) -> tuple[str, ...]:
    """What LABELS matched. Few labels lack quotes."""
    parts = labels.split('"')
    if "".join(parts[::2]).strip():
        return tuple([label.strip('"') for label in re.findall(_WORD, labels)])
    return tuple(parts[1::2])


class Recognizer:
    """Each method takes the offset at which a construct starts and returns the one at which it ends.

    It notes in `ends` where these end, by their starts: each value that is not flat, and
    what follows the opening brace of a block, or of an object whose keys are all words or plain strings.
    """

    def __init__(self, text: str, ends: dict[int, int]) -> None:
        self.text = text
        self.ends = ends

    def block(self, start: int, depth: int = 0) -> int:
        """From just after the opening brace."""
        if depth > _MAX_DEPTH:
            raise Unsure
        text, position = self.text, start
        names = []
        while match := _next_line.match(text, position):
            kind, position = match.lastindex, match.end()
            if kind == _FLAT_ATTRIBUTE:
                names.append(match[1])
            elif kind == _ATTRIBUTE:
                names.append(match[1])
                position = self.value(position, depth)
            elif kind in _ENDINGS:
                if kind == _LAST_ATTRIBUTE:
                    names.append(match[1])
                if len(names) > 1 and len(set(names)) < len(names):
                    break
                self.ends[start] = position
                return position
            elif kind == _BLOCK:
                position = self.block(position, depth + 1)
            else:
                position = self._past(_block_comment, match.start(_COMMENT))
        if position > start:
            raise Unsure
        end = self.ends[start] = self._one_line_block(start, depth)
        return end

    def _one_line_block(self, position: int, depth: int) -> int:
        match = _one_line_body.match(self.text, position)
        if match is None:
            raise Unsure
        return self._past(_closer_on_line, self.value(match.end(), depth)) if match[1] else match.end()

    def value(self, start: int, depth: int = 0) -> int:
        """The expression of an attribute or of an object's item."""
        end = self.ends[start] = self._expression(start, depth, on_line=True)
        return end

    def _expression(self, position: int, depth: int, on_line: bool = False) -> int:
        """Unless a line end would end it, the end includes the blanks after the expression."""
        if depth > _MAX_DEPTH:
            raise Unsure
        text, open_conditionals = self.text, 0
        while match := _operand.match(text, position):
            position = self._nested(match, depth + 1) if match.lastindex else match.end()
            if not open_conditionals and text[position : position + 1] in ("\n," if on_line else ",)]}"):
                return position
            tail = _tail_on_line if on_line else _tail_in_brackets
            while (match := tail.match(text, position)).lastindex == _INDEX:
                position = self._close("]", self._after("[", match.start(_INDEX), depth + 1))
            kind, position = match.lastindex, match.end()
            if kind == _QUESTION:
                open_conditionals += 1
            elif kind is None or kind == _COLON:
                if not open_conditionals:
                    return position if kind is None else match.start(_COLON)
                if kind is None:
                    break
                open_conditionals -= 1
        raise Unsure

    def _nested(self, operand: re.Match[str], depth: int) -> int:
        """An operand that can hold others."""
        kind, position = operand.lastindex, operand.end()
        if kind == _CALL:
            return self._items(")", position, depth)
        if kind == _OBJECT:
            return self._object(operand.end(_OBJECT), depth)
        if kind == _TUPLE:
            return self._items("]", position, depth)
        if kind == _PARENTHESIS:
            return self._close(")", self._expression(position, depth))
        if kind != _FOR:
            return self.template(position, depth, operand[_HEREDOC])
        if operand[_PARENTHESIS]:
            raise Unsure
        return self._for("]" if operand[_TUPLE] else "}", position, depth)

    def template(self, position: int, depth: int, marker: str | None) -> int:
        """From just after the opening quote, or after the first line of a heredoc with this marker."""
        at_line_start = True
        while True:
            if marker is None:
                position = quoted_text.match(self.text, position).end()
                if self.text.startswith('"', position):
                    return position + 1
            else:
                position, end = heredoc_text(self.text, position, marker, at_line_start)
                if end is not None:
                    return end
            position, at_line_start = self._close("}", self._after("${", position, depth)), False

    def _items(self, closer: str, position: int, depth: int) -> int:
        text = self.text
        while True:
            position = _atomic_items.match(text, position).end()
            if text[position : position + 1] == closer:
                return position + 1
            position = self._expression(position, depth)
            following = text[position : position + 1]
            if following == closer:
                return position + 1
            if following != ",":
                break
            position += 1
        if closer != ")":
            raise Unsure
        return self._close(closer, _blank.match(text, self._close("...", position)).end())

    def _object(self, start: int, depth: int) -> int:
        """From just after the opening brace."""
        if depth > _MAX_DEPTH:
            raise Unsure
        position, keys_are_plain = start, True
        while match := _flat_pairs.match(self.text, position):
            kind, position = match.lastindex, match.end()
            if kind == _OBJECT_END:
                if keys_are_plain:
                    self.ends[start] = position
                return position
            if kind == _INNER_OBJECT:
                brace = position - 1
                position = self.ends[brace] = self._object(position, depth + 1)
                continue
            if kind != _PLAIN_KEY:
                keys_are_plain = False
                position = self._past(_equals, self._expression(position, depth, on_line=True))
            position = self.value(position, depth)
        raise Unsure

    def _for(self, closer: str, position: int, depth: int) -> int:
        """From just after the keyword."""
        position = self._after(":", self._expression(self._past(_loop, position), depth), depth)
        if closer == "}":
            position = self._after("=>", position, depth)
            if self.text.startswith("...", position):
                position = _blank.match(self.text, position + 3).end()
        if match := _filter.match(self.text, position):
            position = self._expression(match.end(), depth)
        return self._close(closer, position)

    def _after(self, mark: str, position: int, depth: int) -> int:
        """A mark, and the expression that it leads to."""
        return self._expression(_blank.match(self.text, self._close(mark, position)).end(), depth)

    def _close(self, closer: str, position: int) -> int:
        if not self.text.startswith(closer, position):
            raise Unsure
        return position + len(closer)

    def _past(self, pattern: re.Pattern[str], position: int) -> int:
        match = pattern.match(self.text, position)
        if match is None:
            raise Unsure
        return match.end()


def scan(
    recognizer: Recognizer, validate: bool, parsed: dict[Entry, Attribute | Block]
) -> tuple[Entry, ...] | None:
    """The outline, if the file is valid. If it is not, None or a guess.

    With `validate`, there is no guess. The items that it has to parse go into `parsed`.
    """
    text = recognizer.text
    entries = []
    position = len(BOM) if text.startswith(BOM) else 0
    while (header := _header.match(text, position)).lastindex or header.end() < len(text):
        try:
            entry = _entry(recognizer, header, validate)
        except Unsure:
            try:
                item = parse_item(text, header.start(1) if header.lastindex else header.end())
            except ParseError:
                return None
            entry = entry_of(item)
            parsed.setdefault(entry, item)
        entries.append(entry)
        position = entry.end
    names = [entry.type for entry in entries if not entry.is_block]
    return tuple(entries) if len(set(names)) == len(names) else None


def recognizes(recognizer: Recognizer, entry: Entry) -> bool:
    """Whether an item is certainly valid. If so, the recognizer knows where its parts end."""
    header = _header.match(recognizer.text, entry.start)
    if header.lastindex and recognizer.ends.get(header.end()) == entry.end:
        return True
    try:
        return _entry(recognizer, header, validate=True) == entry
    except Unsure:
        return False


def _entry(recognizer: Recognizer, header: re.Match[str], validate: bool) -> Entry:
    name, first, second, others = header.groups()
    if first or others is not None:
        labels = (first, second) if second else (first,) if first else split_labels(others)
        end = recognizer.block(header.end()) if validate else _matching_brace(recognizer, header.end())
        entry = (name, labels, True, header.start(1), end)
    elif name is not None:
        end = recognizer.value(header.end())
        entry = (name, (), False, header.start(1), end)
    else:
        raise Unsure
    if recognizer.text[end : end + 1] != "\n" and not _line_end.match(recognizer.text, end):
        raise Unsure
    return Entry(*entry)


def _matching_brace(recognizer: Recognizer, position: int) -> int:
    depth = 1
    while match := _to_next_brace.match(recognizer.text, position):
        kind, position = match.lastindex, match.end()
        if kind == _OPENING_BRACE:
            depth += 1
        elif kind == _CLOSING_BRACE:
            depth -= 1
            if not depth:
                return position
        else:
            position = recognizer.template(position, 0, match[_MARKER])
    raise Unsure
