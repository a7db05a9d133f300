"""Remembers what was worked out from a text, since previews and passes bring the same texts again."""

from collections.abc import Callable
from functools import lru_cache, wraps
from typing import Concatenate, ParamSpec, TypeVar

_Rest = ParamSpec("_Rest")
_Result = TypeVar("_Result")

# In characters. Of longer texts, only the few versions that one edit goes through are kept.
_SHORT = 3_000


def by_text(work: Callable[Concatenate[str, _Rest], _Result]) -> Callable[Concatenate[str, _Rest], _Result]:
    short: Callable[..., _Result] = lru_cache(maxsize=64)(work)
    long: Callable[..., _Result] = lru_cache(maxsize=4)(work)

    @wraps(work)
    def remembered(text: str, /, *args: _Rest.args, **kwargs: _Rest.kwargs) -> _Result:
        return (short if len(text) <= _SHORT else long)(text, *args, **kwargs)

    return remembered
