"""Joins what was mined from each release into one table, in the form that `provider_tables` reads."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple


class Row(NamedTuple):
    """One fact of one release. Words that share all else are written on one line."""

    type: str
    heading: str
    word: str
    source: str = ""


class TableWriter:
    def __init__(self, legend: str) -> None:
        self._legend = legend
        self._releases: list[str] = []
        self._seen: dict[tuple[str, str, str], list[int]] = defaultdict(list)
        self._sources: dict[tuple[str, str, str, int], str] = {}

    def add(self, release: str, rows: Iterable[Row]) -> None:
        """Oldest first."""
        index = len(self._releases)
        for fact, source in {(row.type, row.heading, row.word): row.source for row in rows}.items():
            self._seen[fact].append(index)
            if source:
                self._sources[*fact, index] = source
        self._releases.append(release)

    def text(self) -> str:
        lines: dict[str, dict[tuple[str, int, int, str], list[str]]] = defaultdict(lambda: defaultdict(list))
        for fact, indexes in sorted(self._seen.items()):
            type_, heading, word = fact
            for first, last in _runs(indexes):
                lines[type_][heading, first, last, self._sources.get((*fact, last), "")].append(word)
        out = [f"# {line}" for line in self._legend.splitlines()]
        out.append(f"releases {' '.join(self._releases)}")
        for type_, rows in lines.items():
            out.append(type_)
            for (heading, first, last, source), words in sorted(rows.items()):
                span = f"{self._releases[first]}-{self._releases[last] * (last + 1 < len(self._releases))}"
                out.append(f" {span} {heading}: {' '.join(words)}".rstrip() + f" # {source}" * bool(source))
        return "\n".join(out) + "\n"


def _runs(indexes: list[int]) -> Iterator[tuple[int, int]]:
    for _, group in groupby(enumerate(indexes), lambda pair: pair[1] - pair[0]):
        run = [index for _, index in group]
        yield run[0], run[-1]
