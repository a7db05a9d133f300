"""Version constraints, as the range of releases that they admit."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

Version = tuple[int, int, int]

_ANY_PART = 10**9
_CLAUSE = re.compile(r"\s*(=|!=|>=|<=|>|<|~>)?\s*v?(\d{1,9}(?:\.\d{1,9}){0,2})(?:[-+][\w.+-]+)?\s*", re.ASCII)


class Versions(NamedTuple):
    """Every release from `oldest` to `newest`. An open end is zero, or larger than any release."""

    oldest: Version = (0, 0, 0)
    newest: Version = (_ANY_PART, _ANY_PART, _ANY_PART)

    @staticmethod
    @lru_cache(maxsize=1024)
    def parse(constraint: str) -> Versions:
        """A clause that Terraform would reject rules nothing out."""
        admitted = Versions()
        for clause in constraint.split(","):
            if match := _CLAUSE.fullmatch(clause):
                admitted &= _clause(match[1] or "=", [int(part) for part in match[2].split(".")])
        return admitted

    def __and__(self, other: Versions) -> Versions:
        return Versions(max(self.oldest, other.oldest), min(self.newest, other.newest))

    def __bool__(self) -> bool:
        return self.oldest <= self.newest

    def __str__(self) -> str:
        if self.oldest == self.newest:
            return _show(self.oldest)
        if self.newest[0] == _ANY_PART:
            return f"{_show(self.oldest)} or later" if any(self.oldest) else "of any version"
        return (
            f"{_show(self.oldest)} to {_show(self.newest)}"
            if any(self.oldest)
            else f"up to {_show(self.newest)}"
        )

    def narrowed(self, other: Versions) -> Versions:
        """The overlap, unless there is none: weaker evidence never overrules stronger."""
        return (self & other) or self

    def without(self, other: Versions) -> Versions:
        """Less the releases of `other` where they lie at one end, and some are left."""
        if other.oldest <= self.oldest <= other.newest < self.newest:
            return Versions(_after(other.newest), self.newest)
        if self.oldest < other.oldest <= self.newest <= other.newest:
            return Versions(self.oldest, _before(other.oldest))
        return self

    def may_be(self, constraint: str) -> bool:
        return bool(self & Versions.parse(constraint))

    def must_be(self, constraint: str) -> bool:
        return self & Versions.parse(constraint) == self

    def newest_is(self, constraint: str) -> bool:
        """Whether the release that a fresh `init` picks meets the constraint."""
        return Versions(self.newest, self.newest).may_be(constraint)

    def straddles(self, constraint: str) -> bool:
        """Whether some of the releases meet the constraint and some do not, so that it is not settled."""
        return self.may_be(constraint) and not self.must_be(constraint)


def _clause(operator: str, parts: list[int]) -> Versions:
    major, minor, patch = (*parts, 0, 0)[:3]
    version = (major, minor, patch)
    if operator == "~>":
        return Versions(version, (major, minor if len(parts) == 3 else _ANY_PART, _ANY_PART))
    if operator == "<":
        return Versions(newest=_before(version))
    return {
        "=": Versions(version, version),
        "!=": Versions(),
        ">=": Versions(version),
        ">": Versions(_after(version)),
        "<=": Versions(newest=version),
    }[operator]


def _before(version: Version) -> Version:
    major, minor, patch = version
    if patch:
        return major, minor, patch - 1
    return (major, minor - 1, _ANY_PART) if minor else (major - 1, _ANY_PART, _ANY_PART)


def _after(version: Version) -> Version:
    major, minor, patch = version
    if patch < _ANY_PART:
        return major, minor, patch + 1
    return (major, minor + 1, 0) if minor < _ANY_PART else (major + 1, 0, 0)


def _show(version: Version) -> str:
    return ".".join("x" if part == _ANY_PART else str(part) for part in version).replace("x.x", "x")
