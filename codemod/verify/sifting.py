"""Finds the harmful ones among many fixes, in few trials."""

from collections.abc import Callable, Sequence
from typing import TypeVar

Item = TypeVar("Item")


def sift(items: Sequence[Item], harm_of: Callable[[list[Item]], str | None]) -> dict[Item, str]:
    """The items to leave out, each with its harm. Together, the rest have been tried and do none."""
    kept: list[Item] = []
    rejected: dict[Item, str] = {}

    def admit(group: Sequence[Item]) -> None:
        harm = harm_of([*kept, *group])
        if harm is None:
            kept.extend(group)
        elif len(group) == 1:
            rejected[group[0]] = harm
        else:
            admit(group[: len(group) // 2])
            admit(group[len(group) // 2 :])

    # An item may be harmless only beside one that came after it, so the rejected get another turn.
    while items:
        count = len(kept)
        rejected.clear()
        admit(items)
        items = list(rejected) if len(kept) > count else []
    return rejected
