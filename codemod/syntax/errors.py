"""Syntax errors, and the limits past which input is refused."""

import re
from pathlib import Path

MAX_FILE_BYTES = 16 * 1024 * 1024
MAX_NESTING = 200

TOO_LARGE = f"the file is larger than the limit of {MAX_FILE_BYTES >> 20} MiB"
TOO_DEEP = f"the nesting is deeper than the limit of {MAX_NESTING} levels"


class ParseError(Exception):
    """Input that is not HCL. Lines and columns count from 1."""

    def __init__(
        self, message: str, line: int = 1, column: int = 1, source_line: str = "", path: Path | None = None
    ) -> None:
        super().__init__(message)
        self.message = message
        self.line = line
        self.column = column
        self.source_line = source_line
        self.path = path

    @property
    def cause(self) -> str:
        """The message without the words of the file."""
        return re.sub(r', found ".*|(?<=expected )\S+(?= on a line of its own)', _unquoted, self.message)

    def __str__(self) -> str:
        place = f"{self.line}:{self.column}: {self.message}"
        return place if self.path is None else f"{self.path}:{place}"


def _unquoted(match: re.Match[str]) -> str:
    return "" if match[0].startswith(",") else "its marker"


class Fault(Exception):
    """A syntax error on its way out of the parser, known only by its offset."""

    def __init__(self, offset: int, message: str) -> None:
        super().__init__(offset, message)
        self.offset = offset
        self.message = message
