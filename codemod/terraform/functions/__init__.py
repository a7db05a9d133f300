"""Terraform's pure functions, over plain and fully known data.

Values are None, bool, int, float, str, list and dict; a set is a sorted list. A function returns what
Terraform would, raises `FunctionError` where Terraform would fail, or raises `Unsupported`.
"""

from collections.abc import Callable, Mapping
from functools import cache

from .primitives import FunctionError, Unsupported, checked, to_bool, to_number, to_string

__all__ = ["SET_RESULTS", "FunctionError", "Unsupported", "by_name", "to_bool", "to_number", "to_string"]

SET_RESULTS = frozenset({"setintersection", "setsubtract", "setunion"})


@cache
def by_name() -> Mapping[str, Callable[..., object]]:
    """Every function."""
    from . import encodings, formats, lists, networks, numbers, patterns, strings

    return {
        name: checked(name, function)
        for topic in (encodings, formats, lists, networks, numbers, patterns, strings)
        for name, function in topic.FUNCTIONS.items()
    }
