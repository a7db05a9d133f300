"""Finds many words in a text, in one pass over it."""

from collections import defaultdict
from collections.abc import Iterable

import ahocorasick  # type: ignore[import-not-found]


class Keywords:
    """Searches a text for many words at once, in any case."""

    def __init__(self, words: Iterable[str]) -> None:
        self._words: dict[str, list[str]] = defaultdict(list)
        for word in words:
            self._words[_folded(word.lower().encode())].append(word)
        self._automaton = ahocorasick.Automaton()
        for needle in self._words:
            self._automaton.add_word(needle, needle)
        self._automaton.make_automaton()

    def found_in(self, data: bytes) -> list[str]:
        # The automaton takes no empty word, and cannot search for none.
        found = {needle for _, needle in self._automaton.iter(_folded(data))} if self._automaton else ()
        return [word for needle in ("", *sorted(found)) for word in self._words.get(needle, ())]


def _folded(data: bytes) -> str:
    """One character for each byte, so that a file need not be valid text."""
    return data.lower().decode("latin-1")
