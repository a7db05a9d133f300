"""Puts back the braces that GitHub Actions masks.

It masks each line of a secret on its own, so a secret in JSON turns every `{` and `}` of a log into `***`.
"""

import re

from codemod.plan.address import QUOTED
from codemod.plan.text_lines import split_line

MASKED_RESOURCE = re.compile(rf"(?:resource|data) +{QUOTED} +{QUOTED} +\*\*\*")
MASKED_JSON = re.compile(r'\*\*\*\s*"format_version"')
MASKED = (
    "its braces are masked as ***, which GitHub Actions does when a secret holds JSON of several lines; "
    "save the plan as an artifact, or write that secret on one line"
)
_MASK = "***"
_REMARKS = r"(?= *(?:# [a-z ]+)?$)"
_OPENER = re.compile(rf"(?:^|(?<= ))\*\*\*{_REMARKS}")
_CLOSER = re.compile(r"\*\*\*(?=,| ->| #|$)")
_EMPTY = re.compile(rf"{QUOTED}|(?<!\*)(\*{{6}})(?!\*)")
_LIST = re.compile(rf"\[{_REMARKS}")
_HEREDOC = re.compile(r"<<[-~]?EOT(?: #.*)?$")


def with_braces(lines: list[str]) -> list[str]:
    """Only indentation tells a brace from a secret. A mask in a string or a heredoc stays."""
    if not any(_MASK in line and MASKED_RESOURCE.search(line) for line in lines):
        return lines
    parsed = list(map(split_line, lines))
    filled = [position for position, line in enumerate(parsed) if line.text]
    restored = list(lines)
    # The closing bracket that is due in each column.
    due: dict[int, str] = {}
    heredoc: int | None = None
    for position, following in zip(filled, [*filled[1:], None], strict=False):
        marker, column, text = parsed[position]
        if heredoc is not None and column > heredoc:
            continue
        margin = lines[position].rstrip()[: -len(text)]
        if not marker and column in due and _CLOSER.match(text):
            text = due[column] + text[len(_MASK) :]
        due.pop(column, None)
        text = _EMPTY.sub(lambda found: "{}" if found[1] else found[0], text)
        if following is not None and parsed[following].column > column:
            text = _OPENER.sub("{", text, count=1)
            due[column] = "]" if _LIST.search(text) else "}"
        heredoc = column if _HEREDOC.search(text) else None
        restored[position] = margin + text
    return restored
