"""Range edits, and the record of where each character of their result came from."""

from array import array
from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeAlias

from codemod.edit.errors import EditError

# For each character: its offset in the original text, NEW, or `successor(offset)`.
Origins: TypeAlias = "array[int]"
NEW = -1

# 0, 1, 2 and so on, as far as has been needed: a slice of it is many times quicker than counting anew.
_COUNTED = array("i")
_MOST_COUNTED = 50_000


class Splice(NamedTuple):
    """Put `text` in the place of a range. If the text is moved rather than new, `source` is where it was."""

    start: int
    end: int
    text: str
    source: int | None = None


class Replacement(NamedTuple):
    """A range of a document's original text, and what it becomes."""

    start: int
    end: int
    text: str


def successor(origin: int) -> int:
    """The mark of a new character that took the place of an original one."""
    return -2 - origin if origin >= 0 else origin


def predecessor(origin: int) -> int:
    return -2 - origin if origin < NEW else origin


def identity(start: int, end: int) -> Origins:
    if end > _MOST_COUNTED:
        return array("i", range(start, end))
    _COUNTED.extend(range(len(_COUNTED), end))
    return _COUNTED[start:end]


def spliced(text: str, splices: Iterable[Splice] | Iterable[Replacement]) -> str:
    """The ranges must be in order."""
    parts: list[str] = []
    position = 0
    for splice in splices:
        if splice.start < position:
            raise EditError("the code is laid out in a way that this edit cannot follow")
        parts += (text[position : splice.start], splice.text)
        position = splice.end
    return "".join(parts) + text[position:]


def traced(origins: Origins, splices: Sequence[Splice]) -> Origins:
    result, position = array("i"), 0
    for start, end, text, source in splices:
        result += origins[position:start]
        if source is not None:
            result += origins[source : source + len(text)]
        elif text:
            result.append(successor(origins[start]) if start < end else NEW)
            result += array("i", [NEW]) * (len(text) - 1)
        position = end
    return result + origins[position:]


def in_order(splices: Iterable[Splice]) -> list[Splice]:
    return sorted(splices, key=lambda splice: (splice.start, splice.end))
