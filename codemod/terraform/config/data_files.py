"""The files that a configuration reads with functions such as `file`. Only the repository's are opened."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from codemod.syntax import Document, ParseError
from codemod.terraform.config.paths import real_path

MAX_DATA_BYTES = 2 * 1024 * 1024
# The files whose scalars can be edited, with their language.
LANGUAGES = {".yaml": "yaml", ".yml": "yaml", ".json": "json"}
_MOST_LISTED = 20_000
_DEEPEST_FOLDER = 30


class UnreadFile(Exception):
    """Its text says why, and can follow the file's name."""

    def __init__(self, cause: str, *, is_missing: bool = False, is_fault: bool = True) -> None:
        super().__init__(cause)
        self.is_missing = is_missing
        # The user could put it right, so it is worth a note.
        self.is_fault = is_fault


@dataclass(eq=False, repr=False, slots=True)
class DataFiles:
    """Those of one project. All versions of its text share it."""

    # Nothing is read outside this folder, or at all without it.
    top: Path | None
    # The files that have been read, as they were on disk.
    seen: dict[Path, Document] = field(default_factory=dict)
    # Those that were asked for, and are not there.
    missing: set[Path] = field(default_factory=set)
    # The files that `fileset` has looked among, by folder and depth.
    listings: dict[tuple[str, int], list[str]] = field(default_factory=dict)
    # Makes a listing what it was at another time.
    relist: Callable[[str, int, list[str]], Iterable[str]] = lambda _start, _depth, names: names
    # Why a file's values are unknown.
    problems: dict[Path, str] = field(default_factory=dict)
    # What the evaluator has made of a document.
    results: dict[tuple[Document, str], object] = field(default_factory=dict)

    def locate(self, path: str) -> Path:
        """The real path. Raises UnreadFile."""
        real = None if "\0" in path else real_path(path)
        if not (real and self.top and real.is_relative_to(self.top)):
            raise UnreadFile("is outside the repository", is_fault=False)
        # Its settings may hold a token.
        if ".git" in (part.lower() for part in real.relative_to(self.top).parts):
            raise UnreadFile("is git's own", is_fault=False)
        return real

    def read(self, path: Path, read: Callable[[Path], Document]) -> Document:
        """Raises UnreadFile."""
        try:
            if os.path.isfile(path) and path.stat().st_size > MAX_DATA_BYTES:  # noqa: PTH113
                raise UnreadFile(f"is larger than {MAX_DATA_BYTES >> 20} MiB")
            document = read(path)
            document.data.decode("utf-8")
        except (FileNotFoundError, NotADirectoryError):
            self.missing.add(path)
            raise UnreadFile("does not exist", is_missing=True) from None
        except OSError as error:
            raise UnreadFile(f"cannot be read: {error.strerror}") from None
        except ParseError as error:
            raise UnreadFile(f"cannot be read: {error.cause}") from None
        except UnicodeDecodeError:
            raise UnreadFile("is not UTF-8 text") from None
        self.seen.setdefault(path, document)
        return document

    def matching(self, folder: str, pattern: str) -> list[str]:
        """As `fileset` gives them. Raises UnreadFile."""
        steps = os.path.normpath(pattern).replace(os.sep, "/").split("/")
        fixed = next((n for n, step in enumerate(steps) if re.search(r"[*?[{\\]", step)), len(steps) - 1)
        start, rest = os.path.normpath(os.path.join(folder, *steps[:fixed])), steps[fixed:]  # noqa: PTH118
        if pattern.startswith("/") or ".." in rest:
            raise UnreadFile("has a pattern that is not followed", is_fault=False)
        matches = _matcher(rest)
        depth = _DEEPEST_FOLDER if "**" in rest else len(rest)
        listing = self.listings[start, depth] = list(self._files_below(start, depth))
        names = filter(matches, self.relist(start, depth, listing))
        return sorted(os.path.relpath(f"{start}/{name}", folder).replace(os.sep, "/") for name in names)

    def _files_below(self, start: str, depth: int) -> Iterator[str]:
        waiting, count = [""], 0
        for prefix in waiting:
            try:
                with os.scandir(self.locate(f"{start}/{prefix}")) as listing:
                    entries = list(listing)
            except (FileNotFoundError, NotADirectoryError):
                continue
            except OSError as error:
                raise UnreadFile(f"cannot be listed: {error.strerror}") from None
            count += len(entries)
            if count > _MOST_LISTED or prefix.count("/") + 1 >= _DEEPEST_FOLDER:
                raise UnreadFile("holds too many files")
            for entry in entries:
                if entry.is_symlink():
                    self.locate(entry.path)
                if os.path.isfile(entry):  # noqa: PTH113
                    yield prefix + entry.name
                elif entry.name != ".git" and prefix.count("/") + 1 < depth:
                    waiting.append(f"{prefix}{entry.name}/")


def _matcher(steps: list[str]) -> Callable[[str], object]:
    # A pattern with many wildcards could take very long to fail.
    if sum(len(re.findall(r"\*+|\{", step)) for step in steps) > 6:
        raise UnreadFile("has a pattern that is not followed", is_fault=False)
    parts = ("(?:[^/]+/)*" if step == "**" else re.sub(_GLOB_PIECE, _translate, step) + "/" for step in steps)
    expression = re.compile("".join(parts))
    return lambda name: expression.fullmatch(f"{name}/")


_GLOB_PIECE = r"(?s)\*+|\{[\w.,-]*\}|\[\^?(?:[a-z]-[a-z]|[A-Z]-[A-Z]|[0-9]-[0-9]|\w)+\]|."


def _translate(match: re.Match[str]) -> str:
    piece = match[0]
    if piece in ("[", "{", "\\") or any(a > b for a, b in re.findall(r"(.)-(.)", piece) if piece[0] == "["):
        raise UnreadFile("has a pattern that is not followed", is_fault=False)
    if piece[0] == "{":
        return f"(?:{'|'.join(map(re.escape, piece[1:-1].split(',')))})"
    return {"*": "[^/]*", "?": "[^/]", "[": f"(?!/){piece}"}.get(piece[0]) or re.escape(piece)
