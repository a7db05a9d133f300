"""Regular expressions that never backtrack, so that matching takes linear time and constant memory."""

import re
import sys
from collections.abc import Callable

Matcher = Callable[[str, int], re.Match[str] | None]

COMMENT = r"(?:#|//)[^\r\n]*+(?:\r(?!\n)[^\r\n]*+)*+|/\*[^*]*+\*++(?:[^/][^*]*+\*++)*+/"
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


def matcher(pattern: str) -> Matcher:
    return regex(pattern).match
