"""Finds many words in a text, in one pass over it."""

from collections.abc import Callable, Iterable
from functools import cached_property

# Until so much has been searched, a search for each word is quicker than loading RE2.
_WORTH_RE2_BYTES = 50_000


class Keywords:
    def __init__(self, words: Iterable[str]) -> None:
        self._words = list(words)
        self._needles = [word.lower().encode("utf-8") for word in self._words]
        self._searched = 0

    def found_in(self, data: bytes) -> list[str]:
        """In any case."""
        self._searched += len(data)
        if self._searched > _WORTH_RE2_BYTES and (indexes := self._match_all(data)):
            return [self._words[index - 1] for index in indexes if index]
        lowered = data.lower()
        return [word for word, needle in zip(self._words, self._needles, strict=True) if needle in lowered]

    @cached_property
    def _match_all(self) -> Callable[[bytes], list[int] | None]:
        """Numbers the needles from 1. Number 0 always matches, so None means that RE2 ran out of memory."""
        import re2  # type: ignore[import-untyped]

        options = re2.Options()
        options.encoding = re2.Options.Encoding.LATIN1
        options.log_errors = False
        patterns = re2.Set.SearchSet(options)
        try:
            for pattern in (b"^", *map(_in_any_case, self._needles)):
                patterns.Add(pattern)
            patterns.Compile()
        except re2.error:
            return lambda _: None
        return patterns.Match  # type: ignore[no-any-return]


def _in_any_case(needle: bytes) -> bytes:
    """RE2's own option would also fold the bytes of UTF-8, as if they were letters of Latin-1."""
    return b"".join(rb"[\x%02x\x%02x]" % pair for pair in zip(needle, needle.upper(), strict=True))
