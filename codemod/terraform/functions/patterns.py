"""Regular expressions. RE2 has Terraform's syntax, and no pattern makes it backtrack."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from .primitives import FunctionError, Functions, Unsupported, limit, to_string

# One search costs the size of the program times that of the text, at worst.
_MAX_STEPS = 200_000_000
_REFERENCE = r"\$(?:\$|(\w+)|\{(\w+)\})"
# RE2 and Go's own engine disagree on these: one byte, Unicode class names, and `(?<name>` in older releases.
_DISPUTED = r"\\C|\\[pP]\{[^}]{3}|\(\?<\w"


@lru_cache(maxsize=128)
def _compile(pattern: str) -> Any:
    import re2  # type: ignore[import-untyped]

    if len(pattern) > 10_000 or re.search(_DISPUTED, pattern):
        raise Unsupported("the pattern is too long, or its meaning depends on the release")
    options = re2.Options()
    options.log_errors = False
    try:
        return re2.compile(pattern.encode(), options)
    except re2.error as error:
        if "too large" in str(error):
            raise Unsupported("the pattern is too large") from None
        raise FunctionError("the pattern is not valid") from None


def _matches(program: Any, text: str) -> Iterator[Any]:
    """Matches as Go finds them: an empty one right after another match does not count."""
    data = text.encode()
    position, previous_end, steps = 0, -1, 0
    while position <= len(data):
        steps += program.programsize * (len(data) - position)
        if steps > _MAX_STEPS:
            raise Unsupported("the search is too costly")
        match = program.search(data, position)
        if match is None:
            return
        start, end = match.span()
        inside_character = end < len(data) and data[end] & 0xC0 == 0x80
        if end != previous_end and not inside_character:
            yield match
        position, previous_end = end + (start == end), end


def _group_names(program: Any) -> dict[str, int]:
    return {name.decode(): number for name, number in program.groupindex.items()}


def _results(pattern: object, value: object) -> Iterator[object]:
    program, text = _compile(to_string(pattern)), to_string(value)
    names = _group_names(program)
    if names and len(names) != program.groups:
        if to_string(pattern).count("(?P<") > len(names):
            raise Unsupported("two groups have one name")
        raise FunctionError("the pattern mixes named and unnamed groups")
    size = 0
    for match in _matches(program, text):
        size += (len(match[0]) + 1) * (program.groups or 1)
        limit(size)
        groups = [None if group is None else group.decode() for group in match.groups()]
        if names:
            yield {name: groups[number - 1] for name, number in sorted(names.items())}
        else:
            yield groups or match[0].decode()


def regex(pattern: object, value: object) -> object:
    for result in _results(pattern, value):
        return result
    raise FunctionError("the pattern does not match")


def replace(value: object, search: object, replacement: object) -> str:
    text, old, new = to_string(value), to_string(search), to_string(replacement)
    if len(old) < 2 or not (old.startswith("/") and old.endswith("/")):
        limit(text.count(old) * len(new))
        return text.replace(old, new)
    program, data = _compile(old[1:-1]), text.encode()
    groups = _group_names(program) | {str(number): number for number in range(program.groups + 1)}
    result, position, size = [], 0, 0
    for match in _matches(program, text):
        size += len(new) + new.count("$") * len(match[0])
        limit(size)
        result += [data[position : match.start()].decode(), _expand(new, match, groups)]
        position = match.end()
    return "".join(result) + data[position:].decode()


def _expand(template: str, match: Any, groups: dict[str, int]) -> str:
    def captured(reference: re.Match[str]) -> str:
        name = reference[1] or reference[2]
        if name is None:
            return "$"
        return (match[groups[name]] or b"").decode() if name in groups else ""

    return re.sub(_REFERENCE, captured, template)


FUNCTIONS: Functions = {
    "regex": regex,
    "regexall": lambda pattern, text: list(_results(pattern, text)),
    "replace": replace,
}
