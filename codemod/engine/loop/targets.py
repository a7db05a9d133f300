"""Where an edit lands."""

from pathlib import Path
from typing import NamedTuple

from codemod.edit import Edit, InsertAfter, SetAttribute, SetKey
from codemod.syntax import Attribute, Block, Document, Node, Object, ObjectItem, Site


class Span(NamedTuple):
    start: int
    end: int

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end

    def holds(self, other: "Span") -> bool:
        return self.start <= other.start and other.end <= self.end


def target_path(edit: Edit) -> Path:
    return edit.target if isinstance(edit.target, Path) else edit.target.path


def target_document(edit: Edit) -> Document | None:
    """None for a new file."""
    if isinstance(edit.target, Site):
        return edit.target.document
    return edit.target if isinstance(edit.target, Document) else None


def target_span(edit: Edit) -> Span | None:
    """The narrowest text that the edit changes or adds to. None if it only adds to the top level."""
    keys = (edit.name,) if isinstance(edit, SetAttribute) else edit.keys if isinstance(edit, SetKey) else ()
    node: Node | None = None
    if isinstance(edit.target, Site) and not isinstance(edit, InsertAfter):
        node = edit.target.node
    elif isinstance(edit.target, Document) and keys:
        entries = (each for each in edit.target.outline if not each.is_block and each.type == keys[0])
        node, keys = next(map(edit.target.item, entries), None), keys[1:]
    for key in keys:
        if (member := _member(node, key)) is None:
            break
        node = member
    return Span(node.start, node.end) if node else None


def _member(node: Node | None, key: str) -> Node | None:
    if isinstance(node, Block):
        return node.body.attribute(key)
    value = node.value if isinstance(node, Attribute | ObjectItem) else node
    return (
        next((item for item in value.items if item.name == key), None) if isinstance(value, Object) else None
    )
