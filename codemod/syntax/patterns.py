"""Regular expressions that never backtrack, so that matching takes linear time and constant memory."""

import re
import sys
from typing import Protocol, cast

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


class _SurePattern(Protocol):
    def match(self, string: str, pos: int = ..., endpos: int = ...) -> re.Match[str]: ...


def sure_regex(pattern: str) -> _SurePattern:
    """One that cannot fail where it is used."""
    return cast(_SurePattern, regex(pattern))
