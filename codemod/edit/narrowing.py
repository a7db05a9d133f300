"""Cuts one entry out of a large map, so that an edit within it costs no more than that entry does."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import replace

from codemod.edit import intents
from codemod.edit.cutting import style_near
from codemod.edit.page import Page
from codemod.edit.piece import Piece
from codemod.edit.splices import identity
from codemod.syntax import Attribute, Document, Node, Object, ObjectItem, Site, Template

# In characters: a piece is narrowed if it is large, to an entry that is small.
LARGE = 2_000
SMALL = 4_000

# With these around it, an entry shares no column with its neighbours.
_HEAD = re.compile(r'([ \t]*)([\w-]+|"[^"\n]*") = \{\r?\n')
_FOOT = re.compile(r"\},?\r?\n")


def narrowed(document: Document, index: int, edit: intents.Edit) -> Piece | None:
    """The outermost entry that is small, holds the target and can be edited by itself."""
    if not isinstance(edit.target, Site) or (document.is_json and not isinstance(edit, intents.Replace)):
        return None
    target = edit.target.node
    node: Node = document.item(document.outline[index])
    while node is not target and not isinstance(node, Template):
        if _is_small_entry(node, document) and (piece := _cut(document, index, node)):
            value = node.elements[-1]
            adds_key = isinstance(edit, intents.SetKey) and target is value
            return piece if target.start > value.start or adds_key else None
        inner = node.elements[bisect_right(node.elements, target.start, key=lambda each: each.start) - 1]
        if not isinstance(inner, Node):
            break
        node = inner
    return None


def widened(whole: Piece, entries: Iterable[Piece]) -> Piece:
    """An untouched piece, with the edits of the entries that were cut from it."""
    for entry in sorted(entries, key=lambda entry: -entry.start):
        start, end = entry.start - whole.start, entry.end - whole.start
        text, brace = whole.page.text, entry.as_cut.index("{")
        whole.page = Page(text[: start + brace] + entry.page.text[brace:] + text[end:], whole.page.style)
        whole.origins = whole.origins[:start] + entry.origins + whole.origins[end:]
        whole.claims = {**whole.claims, **entry.claims}
        whole.done |= entry.done
    return whole


def _is_small_entry(node: Node, document: Document) -> bool:
    is_entry = isinstance(node, ObjectItem) or (isinstance(node, Attribute) and document.is_json)
    return is_entry and node.end - node.start <= SMALL


def _cut(document: Document, index: int, entry: Node) -> Piece | None:
    value, text = entry.elements[-1], document.text
    if not isinstance(value, Object):
        return None
    style = style_near(document, index)
    if document.is_json:
        start, code = value.start, text[value.start : value.end]
    else:
        start = text.rfind("\n", 0, entry.start) + 1
        head = _HEAD.match(text, start)
        if not (head and head.end(1) == entry.start and head.end(2) + len(" = ") == value.start):
            return None
        if not _FOOT.match(text, value.end - 1):
            return None
        # An attribute's name takes the place of the key, which may be quoted.
        code = head[1] + "_" * len(head[2]) + text[head.end(2) : value.end]
        style = replace(style, margin=head[1])
    return Piece(text, start, value.end, Page(code, style), identity(start, value.end), code)
