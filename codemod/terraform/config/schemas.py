"""A provider's schema, by release.

The headings of its table are blocks, with `.` for the type itself and `?` for a type whose members are not
known. Each word is `NAME:TYPE:MARKS`. A data source's type starts with `data.`.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

from codemod.syntax import AttributePath, path_names
from codemod.terraform.config.provider_tables import EVERY_RELEASE, Table
from codemod.terraform.config.types import Type
from codemod.terraform.config.versions import Versions


class Member(NamedTuple):
    """An argument, an attribute or a type of nested block."""

    required: bool = False
    read_only: bool = False
    is_set: bool = False
    # It can be written as a block.
    is_block: bool = False
    # The provider may give it a value.
    computed: bool = False
    sensitive: bool = False
    # None for a collection of objects.
    type: Type | None = None


# For the dotted path of each block, which is "" for the type itself, its members.
Blocks = Mapping[str, Mapping[str, Member]]


class Schema(Table):
    """The arguments and blocks of a provider's types, in each release."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._blocks: dict[tuple[str, Versions], Blocks] = {}
        self._varying: dict[str, set[str]] = {}

    def blocks(self, type_: str, versions: Versions = EVERY_RELEASE) -> Blocks:
        """All that one of the releases has, each as the newest of them has it. Empty if it is not known."""
        if (type_, versions) not in self._blocks:
            blocks: dict[str, dict[str, Member]] = {}
            for fact in sorted(self.facts(type_, versions), key=lambda fact: fact.span.start):
                for word in fact.words:
                    name, _, form = word.partition(":")
                    blocks.setdefault(fact.heading.strip("."), {})[name] = _member(form)
            if blocks:
                blocks[""].setdefault("id", _member("string:c"))
            self._blocks[type_, versions] = blocks
        return self._blocks[type_, versions]

    def member(self, type_: str, path: AttributePath, versions: Versions = EVERY_RELEASE) -> Member | None:
        """What the last name on a path is, if the schema has it."""
        block, _, name = dotted(path).rpartition(".")
        return self.blocks(type_, versions).get(block, {}).get(name)

    def varies(self, type_: str, path: AttributePath) -> bool:
        """Whether the releases that have a member disagree on what it is."""
        if type_ not in self._varying:
            words = ((fact.heading, word) for fact in self.facts(type_) for word in fact.words)
            counts = Counter(f"{block}.{word.partition(':')[0]}".lstrip(".") for block, word in set(words))
            self._varying[type_] = {name for name, count in counts.items() if count > 1}
        return dotted(path) in self._varying[type_]


def dotted(path: AttributePath) -> str:
    return ".".join(path_names(path))


@cache
def _member(form: str) -> Member:
    spelling, _, marks = form.partition(":")
    settable, has_members = "r" in marks or "o" in marks, spelling.endswith("(block)")
    return Member(
        required="r" in marks,
        read_only=not settable,
        is_set=spelling.startswith("set"),
        is_block=has_members and settable,
        computed="c" in marks,
        sensitive="s" in marks,
        type=None if "block" in spelling else _type(spelling),
    )


@cache
def _type(spelling: str) -> Type:
    kind, _, element = spelling.partition("(")
    return Type(kind, _type(element[:-1]) if element else None)
