"""Regular expressions that never backtrack, so that matching takes linear time and constant memory."""

import re
import sys
from collections.abc import Callable

LINE_COMMENT = r"(?:#|//)[^\r\n]*+(?:\r(?!\n)[^\r\n]*+)*+"
BLOCK_COMMENT = r"/\*[^*]*+\*++(?:[^/][^*]*+\*++)*+/"
COMMENT = f"{LINE_COMMENT}|{BLOCK_COMMENT}"
# White space and comments, over any number of lines.
GAP = rf"[ \t\n]*+(?:(?:\r\n|{COMMENT})[ \t\n]*+)*+"


def portable(pattern: str) -> str:
    """The pattern, with possessive groups that work on every Python that we support."""
    # Before 3.11.5 (Debian 12 has 3.11.2), a possessive group keeps what its last, failed round consumed.
    # A final branch that never matches makes it step back.
    if sys.version_info < (3, 11, 5):
        for quantifier in ("*+", "?+", "++"):
            pattern = pattern.replace(f"){quantifier}", f"|(?!)){quantifier}")
    return pattern


def regex(pattern: str) -> re.Pattern[str]:
    return re.compile(portable(pattern), re.ASCII)


class Pattern:
    """Compiled at its first `match`, since compiling takes longer than reading a small module."""

    __slots__ = ("_pattern", "match")

    def __init__(self, pattern: str) -> None:
        self._pattern = pattern
        self.match: Callable[..., re.Match[str] | None] = self._first_match

    def _first_match(self, text: str, *span: int) -> re.Match[str] | None:
        self.match = regex(self._pattern).match
        return self.match(text, *span)


class SurePattern(Pattern):
    """One that cannot fail where it is used."""

    __slots__ = ()
    match: Callable[..., re.Match[str]]
