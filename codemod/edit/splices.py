"""Range edits, and the record of where each character of their result came from."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple, TypeAlias

from codemod.edit.errors import EditError

# For each character: its offset in the original text, NEW, or `successor(offset)`.
Origins: TypeAlias = "array[int]"
NEW = -1


class Splice(NamedTuple):
    """Put `text` in the place of a range. If the text is moved rather than new, `source` is where it was."""

    start: int
    end: int
    text: str
    source: int | None = None
    # Whether the node that ends with the range is still to be known by its end.
    keeps_end: bool = False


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


def position_of(origins: Origins, origin: int) -> int:
    """The first, or -1. `index` makes an int of each entry, which is slow in a large region."""
    data, wanted = origins.tobytes(), array(origins.typecode, [origin]).tobytes()
    found = data.find(wanted)
    while found > 0 and found % origins.itemsize:
        found = data.find(wanted, found + 1)
    return found // origins.itemsize


def identity(start: int, end: int) -> Origins:
    return _counting(1 << end.bit_length())[start:end]


@cache
def _counting(size: int) -> Origins:
    """A slice of it is made many times faster than an array from a range."""
    return array("i", range(size))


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
    for start, end, text, source, keeps_end in splices:
        result += origins[position:start]
        if source is not None:
            result += origins[source : source + len(text)]
        elif text:
            result.append(successor(origins[start]) if start < end else NEW)
            result += array("i", [NEW]) * (len(text) - 1)
            if keeps_end:
                result[-1] = origins[end - 1]
        position = end
    return result + origins[position:]


def in_order(splices: Iterable[Splice]) -> list[Splice]:
    return sorted(splices, key=lambda splice: (splice.start, splice.end))


def replacements(original: str, start: int, end: int, text: str, origins: Origins) -> Iterator[Replacement]:
    """The ranges in which a text differs from the original[start:end] that it was made from."""
    expected, written, position = start, 0, 0
    while position <= len(origins):
        origin = origins[position] if position < len(origins) else end
        if origin < expected or text[position : position + 1] not in ("", original[origin : origin + 1]):
            position += 1
            continue
        if (origin > expected or position > written) and original[expected:origin] != text[written:position]:
            yield Replacement(expected, origin, text[written:position])
        expected, written = origin + 1, position + 1
        # Most of a text is as it was, and is passed over in strides.
        for size in (512, 64, 8):
            while text[written : written + size] == original[expected : expected + size] and origins[
                written : written + size
            ] == identity(expected, expected + size):
                expected, written = expected + size, written + size
        position = written
