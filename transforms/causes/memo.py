"""Indexes that are built once for all the changes of a pass."""

from collections.abc import Callable
from typing import TypeVar
from weakref import WeakKeyDictionary

from codemod import Context

_Result = TypeVar("_Result")


def per_context(build: Callable[[Context], _Result]) -> Callable[[Context], _Result]:
    built: WeakKeyDictionary[Context, _Result] = WeakKeyDictionary()

    def cached(context: Context) -> _Result:
        if context not in built:
            built[context] = build(context)
        return built[context]

    return cached
