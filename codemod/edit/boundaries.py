"""Where the region for an edit starts and ends: at a top-level item, or at one entry of a large map."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache
from operator import attrgetter

from codemod.edit import intents
from codemod.edit.collections import values_of
from codemod.edit.region import Region
from codemod.edit.text import FileStyle, style_near
from codemod.syntax import (
    Attribute,
    Block,
    Document,
    Expression,
    Node,
    Object,
    ObjectItem,
    Site,
    Tuple,
)
from codemod.syntax.patterns import COMMENT, portable
from codemod.syntax.strings import BOM

_REST_OF_LINE = re.compile(portable(rf"(?P<rest>(?:[ \t]|{COMMENT})*+)(?:\r?\n)?(?P<blank>(?:[ \t]*\r?\n)*)"))
# In characters: within an item that is large, an entry that is small is edited by itself.
LARGE = 2_000
SMALL = 2_000
_LINE_END = re.compile(r",?\r?\n")
_OPENING = ("{\n", "{\r\n")


def item_span(document: Document, index: int) -> tuple[int, int]:
    """A top-level item with the comments above and blank lines below it, and any items aligned with it."""
    known = _spans(document)
    if index not in known:
        first, last = _tied(document, index)
        start = _rest_of_line(document, first - 1).end() if first else int(document.text.startswith(BOM))
        end = _rest_of_line(document, last).end() if last < len(document.outline) - 1 else len(document.text)
        known |= dict.fromkeys((index, *range(first, last + 1)), (start, end))
    return known[index]


@lru_cache(maxsize=4)
def _spans(document: Document) -> dict[int, tuple[int, int]]:
    """Filled by `item_span`, since a var-file may be one span of thousands of items."""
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


def entry_region(document: Document, index: int, edit: intents.Edit) -> tuple[Region, intents.Edit] | None:
    """The value of the outermost small entry that holds an edit, and the edit as it applies there."""
    item = document.item(document.outline[index])
    edit = on_deepest_value(document, item, edit)
    if not isinstance(edit.target, Site):
        return None
    target = edit.target.node
    for node in _path(item, target.start):
        if isinstance(node, Attribute | ObjectItem) and node.end - node.start <= SMALL:
            if target.start < node.value.start:
                return None
            if region := _value_region(document, node, style_near(document, index)):
                return region, edit
    return None


def stays_apart(before: Region, after: Region) -> bool:
    """Whether an edit of an entry has left the columns of its neighbours as they were."""
    if before.layout.style.is_json:
        return True
    if not (after.layout.text.startswith(after.head) and after.layout.text.endswith(after.foot)):
        return False
    shape = _shape(before.content()[0])
    return shape == _shape(after.content()[0])


def _shape(value: str) -> str | None:
    if "\n" not in value:
        return "one line"
    return "object" if value.startswith(_OPENING) and value.endswith("}") else None


def _value_region(document: Document, entry: Attribute | ObjectItem, style: FileStyle) -> Region | None:
    text, value = document.text, entry.value
    start = entry.start
    while start and text[start - 1] in " \t":
        start -= 1
    margin, starts_line = text[start : entry.start], start == 0 or text[start - 1] == "\n"
    if document.is_json:
        if not starts_line and "\n" in text:
            return None
        head, foot = (f"{{{style.newline}{margin}", f"{style.newline}}}") if starts_line else ("{", "}")
        return Region.of(text, value.start, value.end, style, head + text[entry.start : value.start], foot)
    line_end = _LINE_END.match(text, value.end)
    if not (starts_line and line_end and _shape(text[value.start : value.end])):
        return None
    if "\n" in text[entry.start : value.start]:
        return None
    style = style._replace(margin=margin)
    return Region.of(text, value.start, value.end, style, f"{margin}_ = ", line_end[0].lstrip(","))


def _path(node: Node, offset: int) -> Iterator[Node]:
    """The nodes that hold an offset, outermost first, without a parse of any other."""
    while node.start <= offset < node.end:
        yield node
        inner: Sequence[Node]
        if isinstance(node, Block):
            inner = node.body.items
        elif isinstance(node, Attribute | ObjectItem):
            inner = (node.value,)
        else:
            inner = node.items if isinstance(node, Tuple | Object) else node.children
        if not (index := bisect_right(inner, offset, key=attrgetter("start"))):
            return
        node = inner[index - 1]


def on_deepest_value(document: Document, item: Attribute | Block, edit: intents.Edit) -> intents.Edit:
    """The same edit, with the keys that exist already followed."""
    if not isinstance(edit, intents.SetAttribute | intents.SetKey):
        return edit
    keys = (edit.name,) if isinstance(edit, intents.SetAttribute) else edit.keys
    holder: Node = edit.target.node if isinstance(edit.target, Site) else item
    for depth, key in enumerate(keys, 1):
        value: Expression | None = None
        if isinstance(holder, Attribute):
            value = holder.value if holder.name == key else None
        elif isinstance(holder, Block) and isinstance(edit.target, Site):
            value = found.value if (found := holder.body.attribute(key)) else None
        elif isinstance(holder, Object):
            value = values_of(holder).get(key)
        if value and depth == len(keys):
            return intents.Replace(Site(document, value), edit.code)
        if not isinstance(value, Object):
            break
        holder, edit = value, intents.SetKey(Site(document, value), keys[depth:], edit.code)
    return edit
