"""Gets plan text out of a log: drops colour and line prefixes, and separates interleaved jobs.

Prefixes are learnt from the `# ADDRESS will be ...` lines, so no CI system needs to be known by name.
"""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from codemod.plan.address import QUOTED
from codemod.plan.masks import with_braces
from codemod.plan.model import PlanError
from codemod.plan.text_lines import ELISION, HEADER, WITHIN_VALUE
from codemod.syntax.patterns import portable

# Colour and cursor codes, Jenkins's hidden notes, Buildkite's timestamps, GitLab's section marks.
_CONTROL = re.compile(
    r"\x1b\[8mha:[^\x1b\n]*+|\x1b\[[0-9;?]*+[A-Za-z]|\x1b[_\]][^\x07\x1b\n]*+\x07"
    r"|section_(?:start|end):\d++:[^\r\n]{0,200}\r(?!\n)|\ufeff"
)
# What a viewer or the clipboard left of the escape character, learnt from a line that is always bold.
_PASTED_ESCAPE = re.compile(r"(␛|←|\^\[|\ufffd|\\e|\\033|)\[1m(?:  # [\w.-]+|Plan:|\S{0,5}\[32mNo changes)")
# The parts of a prefix that differ from line to line: dates, times, elapsed seconds, line numbers.
_VOLATILE = re.compile(
    r"\d{1,4}[-/]\d\d?[-/]\d{2,4}|\d\d?:\d\d(?::\d\d)?(?:[.,]\d+)?|(?<![\w.-])\d+\.\d+(?![\d.])|^ *\d+\b"
)
_ANY_VOLATILE = portable(r" *+\d++(?:[-/:.,]\d++)*+")
_LONGEST_PREFIX = 400
_MOST_PREFIXES = 1000


@dataclass(slots=True)
class Stream:
    """The lines of one job or unit, and their numbers in the file."""

    lines: list[str] = field(default_factory=list)
    numbers: list[int] = field(default_factory=list)
    # The input stops within the last line.
    cut: bool = False

    def add(self, line: str, number: int) -> None:
        self.lines.append(line)
        self.numbers.append(number)


def split_log(text: str, name: str) -> list[Stream]:
    # Terraform escapes no-break spaces, so those that are here came from a web page.
    lines = _without_colour(text).replace("\xa0", " ").split("\n" if "\n" in text else "\r")
    prefixes = _prefixes(lines, name)
    any_prefix = re.compile("|".join(f"({prefix})" for prefix in prefixes) or "(?!)")
    matches = [any_prefix.match(line) for line in lines]
    uses = Counter(prefix.lastindex for prefix in matches if prefix)
    streams: defaultdict[int | None, Stream] = defaultdict(Stream)
    last_elision = 0
    for number, (line, prefix) in enumerate(zip(lines, matches, strict=True), 1):
        # What stands before a single line is just words, such as "Output:" before a pasted plan.
        stream = streams[prefix.lastindex if prefix and uses[prefix.lastindex] > 1 else None]
        if stream.numbers and stream.numbers[-1] < last_elision:
            # Whoever shortens a log types "[...]" without a prefix.
            stream.add("[...]", last_elision)
        stream.add(line[prefix.end() if prefix else 0 :].rstrip("\r"), number)
        if prefixes and not prefix and ELISION.match(line.strip()):
            last_elision = number
    stream.cut = bool(lines[-1].strip()) and not lines[-1].endswith("\r")
    for each in streams.values():
        each.lines = with_braces(each.lines)
    return list(streams.values())


def _without_colour(text: str) -> str:
    if "\x1b" not in text and "[1m" in text and (pasted := _PASTED_ESCAPE.search(text)):
        text = re.sub(re.escape(pasted[1]) + r"\[[0-9;]{1,12}m", "", text)
    return _CONTROL.sub("", text)


def _is_prefix(text: str) -> bool:
    is_margin = not text.strip(" \t-+~!#")
    is_data = WITHIN_VALUE.search(text) or '"' in re.sub(QUOTED, "", text)
    return not is_margin and not is_data and len(text) <= _LONGEST_PREFIX


def _prefixes(lines: list[str], name: str) -> list[str]:
    """Patterns for the prefixes in use, longest first."""
    patterns = set()
    for number, line in enumerate(lines, 1):
        landmark = HEADER.search(line, 0, 4 * _LONGEST_PREFIX)
        if landmark and _is_prefix(line[: landmark.start()]):
            fixed_parts = [part.rstrip(" ") for part in _VOLATILE.split(line[: landmark.start()].rstrip())]
            patterns.add(_ANY_VOLATILE.join(map(re.escape, fixed_parts)))
        if len(patterns) > _MOST_PREFIXES:
            raise PlanError(
                name, f"the log mixes more than {_MOST_PREFIXES} jobs; give one at a time", number
            )
    return sorted(patterns, key=lambda pattern: (-len(pattern), pattern))
