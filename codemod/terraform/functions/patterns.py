"""The functions that take a regular expression."""

import re
from collections.abc import Iterator
from functools import lru_cache

from .primitives import FunctionError, Functions, limit, to_string
from .regex_engine import Regex

_REFERENCE = r"\$(?:\$|(\w+)|\{(\w+)\})"

_compile = lru_cache(maxsize=128)(Regex)


def _results(pattern: object, value: object) -> Iterator[object]:
    compiled, text = _compile(to_string(pattern)), to_string(value)
    names = compiled.group_numbers
    if names and len(names) != compiled.group_count:
        raise FunctionError("the pattern mixes named and unnamed groups")
    size = 0
    for start, end, groups in compiled.matches(text):
        size += (end - start + 1) * (compiled.group_count or 1)
        limit(size)
        yield {name: groups[names[name]] for name in sorted(names)} if names else groups[1:] or groups[0]


def regex(pattern: object, value: object) -> object:
    for result in _results(pattern, value):
        return result
    raise FunctionError("the pattern does not match")


def replace(value: object, search: object, replacement: object) -> str:
    text, old, new = to_string(value), to_string(search), to_string(replacement)
    if len(old) < 2 or not (old.startswith("/") and old.endswith("/")):
        limit(text.count(old) * len(new))
        return text.replace(old, new)
    compiled = _compile(old[1:-1])
    numbers = compiled.group_numbers | {str(number): number for number in range(compiled.group_count + 1)}
    result, position, size = [], 0, 0
    for start, end, groups in compiled.matches(text):
        size += len(new) + new.count("$") * (end - start)
        limit(size)
        result += [text[position:start], _expand(new, groups, numbers)]
        position = end
    return "".join(result) + text[position:]


def _expand(template: str, groups: list[str | None], numbers: dict[str, int]) -> str:
    def captured(reference: re.Match[str]) -> str:
        name = reference[1] or reference[2]
        if name is None:
            return "$"
        return groups[numbers[name]] or "" if name in numbers else ""

    return re.sub(_REFERENCE, captured, template)


FUNCTIONS: Functions = {
    "regex": regex,
    "regexall": lambda pattern, text: list(_results(pattern, text)),
    "replace": replace,
}
