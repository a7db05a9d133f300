"""Pieces of sentences that several rules share."""

from collections.abc import Iterable

MOST_LISTED = 4


def listed(names: Iterable[str]) -> str:
    """`a`, `a and b`, `a, b and c`; a long list is cut short."""
    unique = list(dict.fromkeys(names))
    if len(unique) > MOST_LISTED + 1:
        unique[MOST_LISTED:] = [f"{len(unique) - MOST_LISTED} more"]
    return " and ".join(filter(None, (", ".join(unique[:-1]), *unique[-1:])))
