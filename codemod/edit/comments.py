"""Turns anyone's text into a comment that is one short line, and that no tool takes for an order."""

import re
from textwrap import shorten

_LONGEST = 110
# The colon of `tfmend: ignore`, `tfsec:ignore`, `checkov:skip`, `tflint-ignore:` and their like.
_DIRECTIVE = r"(?i):[\s:]*(?=ignore|skip)|(?<=-ignore):+|(?<=-ignore-file):+"


def comment_of(text: str) -> str:
    """Empty if the text holds no word."""
    printable = "".join(char if char.isprintable() else " " for char in text)
    words = shorten(re.sub(_DIRECTIVE, " - ", printable), _LONGEST, placeholder=" ...")
    return f"# {words}" if words else ""
