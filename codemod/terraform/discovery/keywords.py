"""Finds many words in a text, without a search for each."""

import re
from collections.abc import Iterable


class Keywords:
    """Most are resource types. A text names few of those, and one search for their prefix lists them."""

    def __init__(self, words: Iterable[str]) -> None:
        self._by_prefix: dict[bytes, list[tuple[str, bytes]]] = {}
        for word in words:
            needle = word.lower().encode("utf-8")
            name = re.fullmatch(rb"([a-z]+_)\w+", needle)
            self._by_prefix.setdefault(name[1] if name else b"", []).append((word, needle))
        self._names = {prefix: re.compile(prefix + rb"\w*+") for prefix in self._by_prefix if prefix}

    def found_in(self, text: bytes) -> frozenset[str]:
        """In any case."""
        lowered = text.lower()
        found: list[str] = []
        for prefix, words in self._by_prefix.items():
            is_worth_listing = prefix and len(words) > 2
            among = b" ".join(set(self._names[prefix].findall(lowered))) if is_worth_listing else lowered
            found += [word for word, needle in words if needle in among]
        return frozenset(found)
