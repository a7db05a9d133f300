"""Finds many words in a text, without a search for each."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from itertools import groupby
from operator import itemgetter

# Until so much has been searched, a search for each word is quicker than compiling the patterns.
_WORTH_PATTERNS_BYTES = 50_000
# For fewer words, a search for each is quicker than one for their stem.
_WORTH_A_STEM = 3
# The kinds of stem. Each has a tail, and two places where one stands before a tail cannot overlap.
_LETTERS = r"[a-z]++(?!\Z)"
_SIGN = r"[^a-z](?!\Z)"

# A word as it was given, and as it is sought.
_Word = tuple[str, str]


class Keywords:
    """Most words share a stem, such as a provider's name. One search for it rules nearly all of them out."""

    def __init__(self, words: Iterable[str]) -> None:
        self._words = [(word, _searchable(word.lower().encode("utf-8"))) for word in words]
        self._searched = 0

    def found_in(self, data: bytes) -> frozenset[str]:
        """In any case."""
        text = _searchable(data)
        self._searched += len(text)
        candidates = self._candidates(text) if self._searched > _WORTH_PATTERNS_BYTES else self._words
        return frozenset([word for word, needle in candidates if needle in text])

    def _candidates(self, text: str) -> set[_Word]:
        families, singles = self._grouped
        return set(singles).union(*[family.candidates(text) for family in families])

    @cached_property
    def _grouped(self) -> tuple[list["_Family"], list[_Word]]:
        by_letters, rest = _group(self._words, _LETTERS)
        by_sign, singles = _group(rest, _SIGN)
        return by_letters + by_sign, singles


class _Family:
    """Words that hold one stem, each with the tail that follows it."""

    def __init__(self, stem: str, tails: dict[_Word, str]) -> None:
        # A match names only the longest tail that fits.
        self._by_tail = {
            longest: [word for word, tail in tails.items() if longest.startswith(tail)]
            for longest in tails.values()
        }
        # `re` tries the common start of a group only once.
        alike = groupby(sorted(self._by_tail, reverse=True), key=itemgetter(0))
        choice = "|".join(f"(?:{'|'.join(map(re.escape, group))})" for _, group in alike)
        self._tails_in = re.compile(f"{re.escape(stem)}(?=({choice}))").findall

    def candidates(self, text: str) -> list[_Word]:
        return [word for tail in set(self._tails_in(text)) for word in self._by_tail[tail]]


def _group(words: list[_Word], stem_pattern: str) -> tuple[list[_Family], list[_Word]]:
    """The words that have a stem in common with enough others, and the rest."""
    by_stem: dict[str, dict[_Word, str]] = defaultdict(dict)
    for word in words:
        for stem in re.finditer(stem_pattern, word[1]):
            by_stem[stem[0]].setdefault(word, word[1][stem.end() :])
    families, rest = [], set(words)
    for name in sorted(by_stem, key=lambda name: -len(by_stem[name])):
        tails = {word: tail for word, tail in by_stem[name].items() if word in rest}
        if len(tails) >= _WORTH_A_STEM:
            families.append(_Family(name, tails))
            rest -= tails.keys()
    return families, sorted(rest)


def _searchable(data: bytes) -> str:
    """`in` is much quicker to start on a str, and Latin-1 keeps each byte as it is."""
    return data.lower().decode("latin-1")
