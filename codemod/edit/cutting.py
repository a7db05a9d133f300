"""Cuts from a document the piece that holds a top-level item, reading only the text near it."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, zip_longest

from codemod.edit.page import Style
from codemod.syntax import Document, Entry
from codemod.syntax.patterns import COMMENT, portable
from codemod.syntax.strings import BOM

_REST_OF_LINE = re.compile(portable(rf"(?P<rest>(?:[ \t]|{COMMENT})*+)(?:\r?\n)?(?P<blank>(?:[ \t]*\r?\n)*)"))
_FIRST_INDENT = re.compile(
    portable(rf"[^\n]*?[{{\[(][ \t]*(?:{COMMENT})?\r?\n(?:[ \t]*\r?\n)*([ \t]+)[^\s}}\])]")
)
_JSON_INDENT = r"\n([ \t]+)\S"
# How many items to either side may lend their style.
_NEIGHBOURS = 20


@dataclass(eq=False, slots=True)
class Cut:
    """A piece: an item, the comments above and the blank lines below it, and any items aligned with it."""

    document: Document
    start: int
    end: int
    items: tuple[Entry, ...]
    style: Style


def cut(document: Document, index: int) -> Cut:
    """The piece that holds the item with this index in the outline."""
    known = _cuts(document)
    if index not in known:
        first, last = _tied(document, index)
        start = _rest_of_line(document, first - 1).end() if first else int(document.text.startswith(BOM))
        end = _rest_of_line(document, last).end() if last < len(document.outline) - 1 else len(document.text)
        items = document.outline[first : last + 1]
        known |= dict.fromkeys((index, *range(first, last + 1)), (start, end, items))
    return Cut(document, *known[index], style_near(document, index))


@lru_cache(maxsize=4)
def _cuts(document: Document) -> dict[int, tuple[int, int, tuple[Entry, ...]]]:
    """Filled by `cut`, since a var-file may be one piece of thousands of items."""
    return {}


def _tied(document: Document, index: int) -> tuple[int, int]:
    first = last = index
    count = len(document.outline)
    if document.is_json or not count:
        first, last = 0, count
    while first > 0 and _is_tied(document, first - 1):
        first -= 1
    while last < count - 1 and _is_tied(document, last):
        last += 1
    return first, last


def _rest_of_line(document: Document, index: int) -> re.Match[str]:
    match = _REST_OF_LINE.match(document.text, document.outline[index].end)
    assert match is not None
    return match


def _is_tied(document: Document, index: int) -> bool:
    """Whether an item and the next may share a run of `=` or of comments."""
    this, following = document.outline[index : index + 2]
    match = _rest_of_line(document, index)
    adjacent = not match["blank"] and "\n" not in document.text[match.end() : following.start]
    return adjacent and (not (this.is_block and following.is_block) or bool(match["rest"].strip()))


def style_near(document: Document, index: int) -> Style:
    text, outline = document.text, document.outline
    offset = outline[index].end if outline else len(text)
    position = text.find("\n", offset)
    position = text.rfind("\n") if position < 0 else position
    newline = "\r\n" if position > 0 and text[position - 1] == "\r" else "\n"
    if document.is_json:
        match = re.search(_JSON_INDENT, text)
        return Style(newline, match[1] if match else "  ", is_json=True)
    above, below = outline[max(index - _NEIGHBOURS, 0) : index + 1], outline[index + 1 : index + _NEIGHBOURS]
    for entry in filter(None, chain(*zip_longest(reversed(above), below))):
        if match := _FIRST_INDENT.match(text, entry.start, entry.end):
            own = text[text.rfind("\n", 0, entry.start) + 1 : entry.start]
            if unit := match[1].removeprefix(own):
                return Style(newline, unit)
    return Style(newline)
