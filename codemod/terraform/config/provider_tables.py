"""A table of facts on a provider's types, by release. Only the lines of a type that is asked for are parsed.

After `#` comments and a line `releases V V ...`, each type has a line, and then indented lines of
`FIRST-LAST HEADING: WORDS # SOURCE`. LAST is left out for the newest release.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Self

from codemod.terraform.config.versions import Versions

EVERY_RELEASE = Versions()


class Fact(NamedTuple):
    heading: str
    words: Sequence[str]
    # Positions in the table's releases.
    span: range
    source: str


class Table:
    """Facts on a provider's types, in each release."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._facts: dict[str, list[Fact]] = {}
        self._near: dict[Versions, list[int]] = {}

    def __reduce__(self) -> tuple[type[Self], tuple[Path]]:
        return type(self), (self._path,)

    @cached_property
    def _text(self) -> str:
        return self._path.read_text(encoding="utf-8")

    @cached_property
    def releases(self) -> list[str]:
        """Those that were read, oldest first."""
        line = re.search(r"^releases (.*)", self._text, re.MULTILINE)
        return line[1].split() if line else []

    @cached_property
    def types(self) -> list[str]:
        return re.findall(r"\n([\w.]+)(?=\n)", self._text)

    def near(self, versions: Versions) -> list[int]:
        """The positions of the releases that stand for some: those among them, and their neighbours."""
        if versions not in self._near:
            self._near[versions] = [index for index, each in enumerate(self._reach) if each & versions]
        return self._near[versions]

    @cached_property
    def _reach(self) -> list[Versions]:
        """Each stands for the releases of its major between the two that were read beside it."""
        read = [Versions.parse(release).oldest for release in self.releases]
        reaches = []
        for index, own in enumerate(read):
            earlier, later = read[max(index - 1, 0)], self.releases[index + 1 : index + 2]
            oldest = min(own, (own[0], earlier[1] + 1, 0)) if earlier[0] == own[0] else own
            reaches.append(Versions(oldest) & Versions.parse(f"< {later[0]}" if later else ""))
        return reaches

    def facts(self, type_: str, versions: Versions = EVERY_RELEASE) -> list[Fact]:
        """Those that may hold in one of the releases."""
        if type_ not in self._facts:
            self._facts[type_] = self._read(type_)
        near = self.near(versions)
        return [f for f in self._facts[type_] if near and f.span.start <= near[-1] and near[0] < f.span.stop]

    def _read(self, type_: str) -> list[Fact]:
        start = self._text.find(f"\n{type_}\n")
        if start < 0:
            return []
        end = re.compile(r"\n(?! )").search(self._text, start + 1)
        facts = []
        for line in self._text[start : end.start() if end else None].splitlines()[2:]:
            statement, _, source = line.partition(" # ")
            span, _, rest = statement.strip().partition(" ")
            heading, _, words = rest.partition(":")
            first, _, last = span.partition("-")
            stop = self.releases.index(last) + 1 if last else len(self.releases)
            facts.append(Fact(heading, words.split(), range(self.releases.index(first), stop), source))
        return facts
