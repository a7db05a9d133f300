"""Picks resources by patterns of their types."""

import re
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase

from codemod.rules.context import Context
from codemod.terraform import Resource

_WILDCARDS = re.compile(r"[*?]")


def is_pattern(resource_type: str) -> bool:
    return _WILDCARDS.search(resource_type) is not None


def keywords_of(patterns: Iterable[str]) -> tuple[str, ...]:
    """For each pattern, a word that every match holds. None at all if a pattern has no such word."""
    words = tuple(dict.fromkeys(map(_longest_word, patterns)))
    return words if all(words) else ()


def resources_like(context: Context, patterns: Iterable[str]) -> Iterator[Resource]:
    return context.resources(*dict.fromkeys(found for each in patterns for found in _types(context, each)))


def _types(context: Context, pattern: str) -> list[str]:
    if not is_pattern(pattern):
        return [pattern]
    modules = context.workspace.mentioning(_longest_word(pattern))
    declared = {block.type for module in modules for block in module.declarations("resource")}
    return sorted(found for found in declared if fnmatchcase(found, pattern))


def _longest_word(pattern: str) -> str:
    return max(_WILDCARDS.split(pattern), key=len)
