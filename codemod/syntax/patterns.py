"""Regular expressions that never backtrack, so that matching takes linear time and constant memory."""

import re
import sys
from collections.abc import Callable

Matcher = Callable[[str, int], re.Match[str] | None]

COMMENT = r"(?:#|//)[^\r\n]*+(?:\r(?!\n)[^\r\n]*+)*+|/\*[^*]*+\*++(?:[^/][^*]*+\*++)*+/"
# White space and comments, over any number of lines.
GAP = rf"[ \t\n]*+(?:(?:\r\n|{COMMENT})[ \t\n]*+)*+"


def regex(pattern: str) -> re.Pattern[str]:
    # Before 3.11.5 (Debian 12 has 3.11.2), a possessive group keeps what its last, failed round consumed.
    # A final branch that never matches makes it step back.
    if sys.version_info < (3, 11, 5):
        pattern = pattern.replace(")*+", "|(?!))*+").replace(")?+", "|(?!))?+")
    return re.compile(pattern, re.ASCII)


def matcher(pattern: str) -> Matcher:
    return regex(pattern).match
