"""Finds a part of a piece that can be edited by itself: an entry of a large map, a line or a string."""

import re
from dataclasses import replace

from codemod.edit import intents
from codemod.edit.cutting import Cut
from codemod.edit.excerpt import Scope
from codemod.edit.focus import NodePath, is_same
from codemod.edit.overlay import Overlay
from codemod.edit.page import Style
from codemod.edit.piece import History
from codemod.edit.splices import Replacement
from codemod.syntax import Attribute, Node, Object, ObjectItem, Site, Template
from codemod.syntax.patterns import regex

# In characters: a piece is narrowed if it is large, to an entry that is small.
LARGE = 2_000
SMALL = 4_000

_LAST_STRING = regex(r'("[ !#&-\[\]-~]*+")\r?\n')
_PAIR = regex(r"[A-Za-z_][\w-]*+ ++= ([^\r\n]++)\r?\n")
# With these around it, an entry shares no column with its neighbours.
_HEAD = r'([ \t]*)([\w-]+|"[^"\n]*") = \{\r?\n'
_FEET = ("}\n", "}\r\n", "},\n", "},\r\n")


def plain_swap(cut: Cut, overlay: Overlay, history: History, edit: intents.Edit) -> Replacement | None:
    """One plain string for another at the end of a line. It can neither move nor break anything."""
    if cut.document.is_json or not isinstance(edit, intents.Replace):
        return None
    node, text = edit.target.node, overlay.original
    old, new = _LAST_STRING.match(text, node.start), _LAST_STRING.match(edit.code + "\n")
    if not (old and new and isinstance(node, Template)) or new[1] != edit.code or new[1] == old[1]:
        return None
    if node.start in overlay.rebuilt or not overlay.is_intact(node.start - 1, old.end()):
        return None
    return None if history.has_claim_within(*old.span(1)) else Replacement(*old.span(1), edit.code)


def line_scope(cut: Cut, overlay: Overlay, path: NodePath, edit: intents.Edit) -> Scope | None:
    """The `name = value` that holds a replaced expression, if it is all that is left of its line."""
    if cut.document.is_json or not isinstance(edit, intents.Replace):
        return None
    pair = next((node for node in reversed(path) if isinstance(node, Attribute | ObjectItem)), None)
    line = pair and _PAIR.match(overlay.original, pair.start)
    if not (pair and line and line.end(1) == pair.end and edit.target.node.start >= line.start(1)):
        return None
    if pair.start in overlay.rebuilt or not overlay.is_intact(pair.start - 1, line.end()):
        return None
    return Scope(pair.start, line.end(), Style(cut.style.newline, cut.style.unit, is_lone=True))


def entry_scope(cut: Cut, path: NodePath, edit: intents.Edit) -> Scope | None:
    """The outermost entry that is small, holds the target and can be edited by itself.

    Whether its indents are in order, and its style in JSON, are judged apart from the rest of the map.
    """
    is_json = cut.document.is_json
    if cut.end - cut.start <= LARGE or not isinstance(edit.target, Site):
        return None
    if is_json and not isinstance(edit, intents.Replace):
        return None
    target = edit.target.node
    for depth, node in enumerate(path, 1):
        if is_same(node, target):
            break
        is_entry = isinstance(node, ObjectItem) or (isinstance(node, Attribute) and is_json)
        if is_entry and node.end - node.start <= SMALL and (scope := _scope(cut, node, depth + 1)):
            value = node.children[-1]
            adds_key = isinstance(edit, intents.SetKey) and is_same(target, value)
            return scope if target.start > value.start or adds_key else None
    return None


def _scope(cut: Cut, entry: Node, depth: int) -> Scope | None:
    value, text = entry.children[-1], cut.document.text
    if not isinstance(value, Object):
        return None
    if cut.document.is_json:
        return Scope(value.start, value.end, cut.style, depth=depth)
    start = text.rfind("\n", 0, entry.start) + 1
    head = re.compile(_HEAD).match(text, start)
    if not (head and head.end(1) == entry.start and head.end(2) + len(" = ") == value.start):
        return None
    if not text.startswith(_FEET, value.end - 1):
        return None
    # An attribute's name takes the place of the key, which may be quoted.
    return Scope(start, value.end, replace(cut.style, margin=head[1]), head[1] + "_" * len(head[2]), depth)
