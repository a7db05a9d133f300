"""Gets plan text out of a log: drops colour and line prefixes, and separates interleaved jobs.

Prefixes are learnt from the lines that only a plan has, so no CI system needs to be known by name.
"""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from codemod.plan.errors import PlanError
from codemod.plan.text_lines import HEADER

# Colour and cursor codes, Jenkins's hidden notes, Buildkite's timestamps, GitLab's section marks.
_CONTROL = re.compile(
    r"\x1b\[8mha:[^\x1b\n]*+|\x1b\[[0-9;?]*+[A-Za-z]|\x1b[_\]][^\x07\x1b\n]*+\x07"
    r"|section_(?:start|end):\d++:[^\r\n]{0,200}\r(?!\n)|\ufeff"
)
# What a viewer or the clipboard left of the escape character, learnt from a line that is always bold.
_PASTED_ESCAPE = re.compile(r"(␛|←|\^\[|\ufffd|\\e|\\033|)\[1m(?:  # [\w.-]+|Plan:|\S{0,5}\[32mNo changes)")
_LANDMARK = re.compile(rf"{HEADER.pattern}|No changes\. [A-Z]|Plan: \d+ to |Changes to Outputs:")
# The parts of a prefix that differ from line to line: dates, times, elapsed seconds, line numbers.
_VOLATILE = re.compile(
    r"\d{1,4}[-/]\d\d?[-/]\d{2,4}|\d\d?:\d\d(?::\d\d)?(?:[.,]\d+)?|(?<![\w.-])\d+\.\d+(?![\d.])|^ *\d+\b"
)
_ANY_VOLATILE = r" *+\d++(?:[-/:.,]\d++)*+"
# Text that is indented this far is part of a value, unless the indent pads a column of names.
_INDENTED = re.compile(r" {8}(?! *[|\d])")
_LONGEST_PREFIX = 400
_MOST_PREFIXES = 1000


@dataclass(slots=True)
class Stream:
    """The lines of one job or unit, and their numbers in the file."""

    lines: list[str] = field(default_factory=list)
    numbers: list[int] = field(default_factory=list)
    # The input stops within the last line.
    cut: bool = False


def split_log(text: str, name: str) -> list[Stream]:
    lines = _without_colour(text).split("\n" if "\n" in text else "\r")
    prefixes = _prefixes(lines, name)
    any_prefix = re.compile("|".join(f"({prefix})" for prefix in prefixes) or "(?!)")
    streams: defaultdict[int | None, Stream] = defaultdict(Stream)
    for number, line in enumerate(lines, 1):
        prefix = any_prefix.match(line)
        stream = streams[prefix.lastindex if prefix else None]
        stream.lines.append(line[prefix.end() if prefix else 0 :].rstrip("\r"))
        stream.numbers.append(number)
    stream.cut = bool(lines[-1].strip()) and not lines[-1].endswith("\r")
    return list(streams.values())


def _without_colour(text: str) -> str:
    if "\x1b" not in text and "[1m" in text and (pasted := _PASTED_ESCAPE.search(text)):
        text = re.sub(re.escape(pasted[1]) + r"\[[0-9;]{1,12}m", "", text)
    return _CONTROL.sub("", text)


def _prefixes(lines: list[str], name: str) -> list[str]:
    """Patterns for the prefixes in use, longest first."""
    patterns = set()
    for number, line in enumerate(lines, 1):
        landmark = _LANDMARK.search(line, 0, 4 * _LONGEST_PREFIX)
        prefix = line[: landmark.start()].rstrip() if landmark else ""
        if prefix and len(prefix) <= _LONGEST_PREFIX and not _INDENTED.search(prefix):
            fixed_parts = [part.rstrip(" ") for part in _VOLATILE.split(prefix)]
            patterns.add(_ANY_VOLATILE.join(map(re.escape, fixed_parts)))
        if len(patterns) > _MOST_PREFIXES:
            raise PlanError(
                name, f"the log mixes more than {_MOST_PREFIXES} jobs; give one at a time", number
            )
    return sorted(patterns, key=lambda pattern: (-len(pattern), pattern))
