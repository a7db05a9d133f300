"""Functions on text."""

import posixpath
from collections.abc import Callable

from .primitives import (
    MAX_ITEMS,
    FunctionError,
    Functions,
    Unsupported,
    characters,
    limit,
    to_int,
    to_string,
    to_strings,
)

# Unicode's White_Space; str.strip() also takes the four separator controls.
_SPACE = " \t\n\v\f\r\x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))


def _recase(value: object, change: Callable[[str], str]) -> str:
    changed = [change(character) for character in to_string(value)]
    if any(len(character) != 1 for character in changed):
        raise Unsupported("a letter has no simple change of case")
    return "".join(changed)


def title(value: object) -> str:
    text = to_string(value)
    return "".join(
        _recase(character, str.title) if _separates_words(before) else character
        for before, character in zip(" " + text, text, strict=False)
    )


def _separates_words(character: str) -> bool:
    return not (character.isalnum() or character == "_") if character.isascii() else character in _SPACE


def substr(value: object, offset: object, length: object) -> str:
    text, start, size = characters(to_string(value)), to_int(offset), to_int(length)
    if start < 0 and size == 0:
        raise Unsupported("an empty slice from the end")
    return text[start:] if size < 0 else text[start:][:size]


def split(separator: object, value: object) -> list[str]:
    text, mark = to_string(value), to_string(separator)
    parts = text.split(mark) if mark else list(text)
    limit(len(parts), MAX_ITEMS)
    return parts


def join(separator: object, first: object, *others: object) -> str:
    mark = to_string(separator)
    parts = [part for items in (first, *others) for part in to_strings(items)]
    limit(sum(len(part) + len(mark) for part in parts))
    return mark.join(parts)


def indent(spaces: object, value: object) -> str:
    width, text = to_int(spaces), to_string(value)
    if width < 0:
        raise FunctionError("the indent is negative")
    limit(width * (text.count("\n") + 1))
    return text.replace("\n", "\n" + " " * width)


def _portable_path(value: object) -> str:
    path = to_string(value)
    if "\\" in path or path[1:2] == ":" or path.startswith("//"):
        raise Unsupported("the result depends on the operating system")
    return path


def basename(value: object) -> str:
    path = _portable_path(value)
    return (posixpath.basename(path.rstrip("/")) or "/") if path else "."


def dirname(value: object) -> str:
    return posixpath.normpath(posixpath.dirname(_portable_path(value)))


FUNCTIONS: Functions = {
    "basename": basename,
    "chomp": lambda text: to_string(text).rstrip("\r\n"),
    "dirname": dirname,
    "endswith": lambda text, suffix: to_string(text).endswith(to_string(suffix)),
    "indent": indent,
    "join": join,
    "lower": lambda text: _recase(text, str.lower),
    "split": split,
    "startswith": lambda text, prefix: to_string(text).startswith(to_string(prefix)),
    "strcontains": lambda text, part: to_string(part) in to_string(text),
    "strrev": lambda text: characters(to_string(text))[::-1],
    "substr": substr,
    "title": title,
    "trim": lambda text, unwanted: to_string(text).strip(to_string(unwanted)),
    "trimprefix": lambda text, prefix: to_string(text).removeprefix(to_string(prefix)),
    "trimspace": lambda text: to_string(text).strip(_SPACE),
    "trimsuffix": lambda text, suffix: to_string(text).removesuffix(to_string(suffix)),
    "upper": lambda text: _recase(text, str.upper),
}
