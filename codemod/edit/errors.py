"""Why an edit or a write did not happen."""

from pathlib import Path


class EditError(Exception):
    """The edit cannot be made. `path` and `line` name its target in the original file."""

    def __init__(self, message: str, path: Path | None = None, line: int | None = None) -> None:
        super().__init__(message, path, line)
        self.message = message
        self.path = path
        self.line = line

    def __str__(self) -> str:
        return self.message


class Conflict(EditError):
    """An earlier edit is in the way. The edit may succeed on a fresh reading of the result."""


class WriteError(Exception):
    """A group of files was not written."""

    def __init__(self, path: Path, cause: str) -> None:
        super().__init__(path, cause)
        self.path = path
        self.cause = cause

    def __str__(self) -> str:
        return f"{self.path}: {self.cause}"
