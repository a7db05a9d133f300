"""Functions on lists, sets and maps whose results are new values."""

import itertools
import math
from typing import Any

from codemod.iteration import grouped

from .primitives import (
    MAX_ITEMS,
    FunctionError,
    Functions,
    Unsupported,
    limit,
    to_bool,
    to_int,
    to_list,
    to_string,
    to_strings,
)


def _kind(value: object) -> type:
    return int if isinstance(value, float) else type(value)


def _position(values: object, wanted: object) -> int | None:
    for position, value in enumerate(to_list(values)):
        if _kind(value) is _kind(wanted) and value == wanted:
            if isinstance(value, list | dict):
                raise Unsupported("collections are equal only if their types are")
            return position
    return None


def contains(values: object, wanted: object) -> bool:
    if wanted is None:
        raise Unsupported("whether null may be sought depends on its type")
    return _position(values, wanted) is not None


def index(values: object, wanted: object) -> int:
    position = None if wanted is None else _position(values, wanted)
    if position is None:
        raise FunctionError("the item is not in the list")
    return position


def _unified(*collections: object) -> list[list[Any]]:
    """Lists of primitives, converted to one type of element."""
    lists = [to_list(collection) for collection in collections]
    kinds = {_kind(item) for items in lists for item in items}
    if not kinds <= {str, int, bool} or kinds == {str, int, bool}:
        raise Unsupported("the common type of the elements is not known")
    if len(kinds) < 2:
        return lists
    if str not in kinds:
        raise FunctionError("the elements have no common type")
    return [[to_string(item) for item in items] for items in lists]


def _sets(*collections: object) -> list[set[Any]]:
    return [set(items) for items in _unified(*collections)]


def setproduct(first: object, second: object, *others: object) -> list[list[object]]:
    """The product of lists. That of sets is a set, in an order of Terraform's own."""
    lists = [_unified(collection)[0] for collection in (first, second, *others)]
    limit(math.prod(map(len, lists)) * len(lists), MAX_ITEMS)
    return [list(combination) for combination in itertools.product(*lists)]


def chunklist(values: object, size: object) -> list[list[object]]:
    length, (items,) = to_int(size), _unified(values)
    if length < 0:
        raise FunctionError("the size is negative")
    length = length or len(items) or 1
    return [items[start : start + length] for start in range(0, len(items), length)]


def matchkeys(values: object, keys: object, wanted: object) -> list[object]:
    (items,), (names,), (sought,) = _unified(values), _unified(keys), _unified(wanted)
    if len(items) != len(names):
        raise FunctionError("values and keys differ in length")
    names, sought = _unified(names, sought)
    chosen = set(sought)
    return [item for item, name in zip(items, names, strict=True) if name in chosen]


def transpose(mapping: object) -> dict[str, list[str]]:
    if not isinstance(mapping, dict):
        raise FunctionError("a map is required")
    result = grouped((value, key) for key in sorted(mapping) for value in to_strings(mapping[key]))
    return dict(sorted(result.items()))


def _truths(values: object) -> list[bool]:
    return [value is not None and to_bool(value) for value in to_list(values)]


FUNCTIONS: Functions = {
    "alltrue": lambda values: all(_truths(values)),
    "anytrue": lambda values: any(_truths(values)),
    "chunklist": chunklist,
    "contains": contains,
    "index": index,
    "matchkeys": matchkeys,
    "setintersection": lambda first, *others: sorted(set.intersection(*_sets(first, *others))),
    "setproduct": setproduct,
    "setsubtract": lambda first, second: sorted(set.difference(*_sets(first, second))),
    "setunion": lambda first, *others: sorted(set.union(*_sets(first, *others))),
    "sort": lambda values: sorted(to_strings(values)),
    "transpose": transpose,
}
