"""What both readers make of a resource: its two sides, with secrets still in them.

Nothing of this leaves the package. `compare` turns it into the model.
"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from codemod.plan.model import Action, Hidden, ResourceAddress
from codemod.syntax import MAX_NESTING, AttributePath

# A JSON value that may also hold Hidden.UNKNOWN and the types below.
Raw: TypeAlias = Any


class Opaque:
    """A value that can be compared but not shown. With no content given, it equals only itself."""

    __slots__ = ("content", "excerpt", "shown_as")

    def __init__(self, shown_as: Hidden, content: Raw = ...) -> None:
        self.shown_as = shown_as
        # What plan text shows of a JSON document whose unchanged parts it leaves out.
        self.excerpt: str | None = None
        self.content = object() if content is ... else content

    def __eq__(self, other: object) -> bool:
        return bool(self.content == (other.content if isinstance(other, Opaque) else other))


class ShownList(list[Raw]):
    """A list from plan text, which may have left out unchanged items."""

    partial = False
    of_blocks = False


class ShownDict(dict[str, Raw]):
    """A map, object or block from plan text, which may have left out unchanged entries."""

    partial = False
    # On the live side: the planned side, if the text shows the two as one element.
    twin: "ShownDict | None" = None


@dataclass(slots=True)
class RawChange:
    address: ResourceAddress
    action: Action
    before: dict[str, Raw]
    after: dict[str, Raw]
    replace_paths: Sequence[AttributePath] = ()
    reason: str | None = None
    # The state before and after the refresh, if the plan records a change made outside Terraform.
    drift: tuple[Raw, Raw] | None = None
    # Strings that are marked sensitive somewhere in this resource.
    marked: set[str] = field(default_factory=set)


def check_depth(depth: int) -> None:
    """The readers answer it as they answer Python's own limit, which depends on the process."""
    if depth > MAX_NESTING:
        raise RecursionError


def is_unset(value: Raw) -> bool:
    return not value and (value is None or isinstance(value, str | list | dict))


def is_partial(value: Raw) -> bool:
    if not isinstance(value, ShownList | ShownDict):
        return False
    return value.partial or any(map(is_partial, value.values() if isinstance(value, dict) else value))


def fingerprint(value: Raw) -> Hashable:
    """Equal for values that differ only in how they say "not set"."""
    if isinstance(value, Opaque):
        return fingerprint(value.content)
    if not value:
        return None
    if isinstance(value, dict):
        return frozenset([(name, fingerprint(item)) for name, item in value.items() if item])
    if isinstance(value, list):
        return tuple([fingerprint(item) for item in value])
    scalar: Hashable = value
    return scalar


def strings_in(value: Raw) -> set[str]:
    found, pending = set(), [value]
    while pending:
        item = pending.pop()
        if isinstance(item, str):
            found.add(item)
        elif isinstance(item, list | dict):
            pending.extend(item.values() if isinstance(item, dict) else item)
    return found - {""}
