"""Finds a file's top-level items without building their trees."""

from collections.abc import Callable

from codemod.syntax import recognizer
from codemod.syntax.errors import ParseError
from codemod.syntax.nodes import Entry, entry_of
from codemod.syntax.parser import parse_item
from codemod.syntax.patterns import COMMENT, matcher, regex
from codemod.syntax.recognizer import LABEL, NAME, Unsure, gap, line_end, past
from codemod.syntax.strings import BOM

_header = matcher(rf"({NAME})[ \t]*+(?:=[ \t]*+|((?:(?:{LABEL})[ \t]*+)*+)\{{)")
_labels = regex(LABEL).findall
# Everything that holds no brace of its own, then the brace or the template that comes next.
_to_next_brace = matcher(
    r'[^{}"#/<]*+(?:(?:"[^"\\$%\n]*+(?:(?:\\.|\$\{[^{}"#/<]*+\})[^"\\$%\n]*+)*+"'
    rf'|{COMMENT}|/(?!\*)|<(?!<))[^{{}}"#/<]*+)*+(?:(\{{)|(\}})|(")|<<-?({NAME})\r?\n)'
)
_OPENER, _CLOSER, _QUOTE = 1, 2, 3


def scan(text: str, validate: bool) -> tuple[Entry, ...] | None:
    """The outline, if the file is valid. If it is not, None or a guess.

    With `validate`, there is no guess.
    """
    block_end = recognizer.block if validate else _matching_brace
    entries = []
    position = len(BOM) if text.startswith(BOM) else 0
    while (position := past(gap, text, position)) < len(text):
        try:
            entry = _entry(text, position, block_end)
        except Unsure:
            try:
                entry = entry_of(parse_item(text, position))
            except ParseError:
                return None
        entries.append(entry)
        position = entry.end
    names = [entry.type for entry in entries if not entry.is_block]
    return tuple(entries) if len(set(names)) == len(names) else None


def _entry(text: str, start: int, block_end: Callable[[str, int], int]) -> Entry:
    match = _header(text, start)
    if match is None:
        raise Unsure
    name, labels = match.groups()
    end = (recognizer.attribute_value if labels is None else block_end)(text, match.end())
    if line_end(text, end) is None:
        raise Unsure
    if labels is None:
        return Entry(name, (), False, start, end)
    return Entry(name, tuple([label.strip('"') for label in _labels(labels)]), True, start, end)


def _matching_brace(text: str, position: int) -> int:
    depth = 1
    while match := _to_next_brace(text, position):
        kind, position = match.lastindex, match.end()
        if kind == _OPENER:
            depth += 1
        elif kind == _CLOSER:
            depth -= 1
            if not depth:
                return position
        else:
            position = recognizer.template(text, position, 0, None if kind == _QUOTE else match[4])
    raise Unsure
