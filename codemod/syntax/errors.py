"""Syntax errors, and the limits past which input is refused."""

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

    def __str__(self) -> str:
        place = f"{self.line}:{self.column}: {self.message}"
        return place if self.path is None else f"{self.path}:{place}"


class Fault(Exception):
    """A syntax error on its way out of the parser, known only by its offset."""

    def __init__(self, offset: int, message: str) -> None:
        super().__init__(offset, message)
        self.offset = offset
        self.message = message
