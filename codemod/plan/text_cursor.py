"""Walks the nesting of plan text, and notices where lines are missing.

Brackets give the structure and indentation checks it, so a line is never credited to the wrong block
because an excerpt left out an opening or a closing line.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from codemod.plan.logs import Stream
from codemod.plan.text_lines import CLOSER, ELISION, ENTRY, PlanLine, ends_resource, split_line

INDENT = 4
_HIDDEN = re.compile(r"# +\(\d+ unchanged (attribute|element|block|line)s? hidden\)")
_REMARK = re.compile(r"# +(?:Warning: this|so its contents|display in UI|after applying|The value is)")
_HEREDOC_END = re.compile(r"EOT(?=,| ->| #|$)")


@dataclass(slots=True)
class Frame:
    """A bracket, and what turned up inside it."""

    column: int
    closer: str
    # How much further right than the opening line the first entry may stand.
    reach: int = INDENT + 1
    entry_column: int | None = None
    # What follows the closing bracket; None until that is found.
    tail: str | None = None
    has_gap: bool = False
    hides_entries: bool = False
    hides_blocks: bool = False
    sensitive: bool = False
    # The last remark said that the next entry changes only in its sensitivity.
    same_value: bool = False

    @property
    def whole(self) -> bool:
        return self.tail is not None and not self.has_gap


class Cursor:
    def __init__(self, stream: Stream, position: int, column: int) -> None:
        """Start on the line after a resource's opening line, whose text stands in `column`."""
        self.position = position
        # How often something turned out to be missing.
        self.losses = 0
        self._stream = stream
        self._lines = stream.lines
        self._flat = self._lost_indentation(column)

    @property
    def in_cut_line(self) -> bool:
        """Whether the line just taken may have gone on."""
        return self._stream.cut and self.position == len(self._lines)

    def entries(self, frame: Frame) -> Iterator[PlanLine]:
        """The first line of each entry. The caller takes the entry's other lines."""
        while self.position < len(self._lines):
            line = split_line(self._lines[self.position])
            closes = CLOSER.match(line.text) is not None
            structural = closes or (not line.text.startswith("#") and ENTRY.match(line.text) is not None)
            if ends_resource(line) or (self._flat and frame.has_gap):
                break
            if structural and self._is_outside(line, frame, closes):
                break
            self.position += 1
            if not structural:
                _note(line.text, frame)
            elif self._is_too_deep(line, frame, closes):
                frame.has_gap = True
            elif closes:
                frame.tail = line.text[1:] if line.text[0] == frame.closer else None
                break
            else:
                frame.entry_column = frame.entry_column or line.column
                yield line
                frame.same_value = False
        if not frame.whole:
            self.losses += 1
            if self._flat:
                # Without indentation there is no telling where later lines belong.
                self._lines = []

    def heredoc(self, frame: Frame) -> Iterator[tuple[str, str]]:
        """The marker and the text of each line of a heredoc."""
        start = frame.column + INDENT
        frame.has_gap = self._flat
        while self.position < len(self._lines):
            raw = self._lines[self.position]
            line = split_line(raw)
            margin = raw[:start].ljust(start)
            inside = not self._flat and margin[:-2].isspace() and margin[-2:] in ("  ", "- ", "+ ")
            if not inside and not line.marker and _HEREDOC_END.match(line.text):
                self.position += 1
                frame.tail = line.text.removeprefix("EOT")
                break
            if not inside and not self._flat and line.column <= frame.column and _is_structure(line):
                break
            self.position += 1
            if inside and not ELISION.match(line.text) and not _HIDDEN.match(line.text):
                yield margin[-2].strip(), raw[start:]
            else:
                frame.has_gap = True
        self.losses += not frame.whole

    def _lost_indentation(self, column: int) -> bool:
        for position in range(self.position, len(self._lines)):
            line = split_line(self._lines[position])
            if ends_resource(line):
                break
            if ENTRY.match(line.text):
                return line.column <= column
        return False

    def _is_outside(self, line: PlanLine, frame: Frame, closes: bool) -> bool:
        if self._flat:
            return False
        if closes:
            # Terraform 0.15 to 1.1 close a nested attribute two columns early.
            return line.column < frame.column - 2
        return line.column < (frame.entry_column or frame.column + 3) - 1

    def _is_too_deep(self, line: PlanLine, frame: Frame, closes: bool) -> bool:
        if self._flat:
            return False
        if closes:
            return line.column >= (frame.entry_column or frame.column + INDENT) - 1
        return line.column > (frame.entry_column + 1 if frame.entry_column else frame.column + frame.reach)


def _is_structure(line: PlanLine) -> bool:
    return ends_resource(line) or bool(ENTRY.match(line.text) or CLOSER.match(line.text))


def _note(text: str, frame: Frame) -> None:
    """Take note of a line that is no entry. Whatever Terraform did not print may stand for missing lines."""
    if hidden := _HIDDEN.match(text):
        frame.hides_blocks |= hidden[1] == "block"
        frame.hides_entries |= hidden[1] != "block"
    elif text.startswith("# At least one attribute in this block"):
        frame.sensitive = True
    elif _REMARK.match(text):
        frame.same_value |= text.endswith("The value is unchanged.")
    elif text:
        frame.has_gap = True
