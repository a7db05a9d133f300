"""Finds a file's top-level items without building their trees."""

import re

from codemod.syntax.errors import ParseError
from codemod.syntax.nodes import Attribute, Block, Entry, entry_of
from codemod.syntax.parser import parse_item
from codemod.syntax.patterns import COMMENT, GAP, Pattern, SurePattern
from codemod.syntax.recognizer import LABELS, NAME, Recognizer, Unsure, split_labels
from codemod.syntax.strings import BOM

# A gap, and the start of an item if it has a common form. The usual labels come apart in the same match.
_header = SurePattern(
    rf'{GAP}(?:({NAME})(?: "([-\w]++)"(?: "([-\w]++)")?+ \{{|[ \t]*+(?:=[ \t]*+|({LABELS})\{{)))?+'
)
_line_end = Pattern(r"[ \t]*+(?:\n|\r\n|#|//|\Z)")
# Everything that holds no brace of its own, then the brace or the template that comes next.
_to_next_brace = Pattern(
    r'[^{}"#/<]*+(?:(?:"[^"\\$%\n]*+(?:(?:\\.|\$\{[^{}"#/<]*+\})[^"\\$%\n]*+)*+"'
    rf'|{COMMENT}|/(?!\*)|<(?!<))[^{{}}"#/<]*+)*+(?:(\{{)|(\}})|(")|<<-?({NAME})\r?\n)'
)
_OPENER, _CLOSER, _HEREDOC = 1, 2, 4

_new = tuple.__new__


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
    return _new(Entry, entry)


def _matching_brace(recognizer: Recognizer, position: int) -> int:
    depth = 1
    while match := _to_next_brace.match(recognizer.text, position):
        kind, position = match.lastindex, match.end()
        if kind == _OPENER:
            depth += 1
        elif kind == _CLOSER:
            depth -= 1
            if not depth:
                return position
        else:
            position = recognizer.template(position, 0, match[_HEREDOC])
    raise Unsure
