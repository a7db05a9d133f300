"""Finds a file's top-level items without parsing them."""

from typing import NamedTuple

from codemod.syntax.nodes import Attribute, Block


class Entry(NamedTuple):
    """A top-level item. `type` is a block's type or an attribute's name."""

    type: str
    labels: tuple[str, ...]
    is_block: bool
    start: int
    end: int


def entry_of(item: Attribute | Block) -> Entry:
    if isinstance(item, Block):
        return Entry(item.type, item.labels, True, item.start, item.end)
    return Entry(item.name, (), False, item.start, item.end)
