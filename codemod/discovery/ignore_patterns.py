"""Patterns in the manner of .gitignore."""

import fnmatch
import os
import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path

from codemod.discovery.tree import is_within, relative_name
from codemod.terraform.config.paths import as_file_name


class PatternList:
    """The lines of one .gitignore, or of one `exclude` setting, and the folder that they start from."""

    def __init__(self, base: Path, lines: Iterable[str]) -> None:
        self._base = base
        self._lines = [_as_text(line) for line in lines if line.strip() and not line.startswith("#")]
        # The lines that may name a file or folder that is so called, the last first.
        self._by_name: dict[str, list[str]] = {}

    def __bool__(self) -> bool:
        return bool(self._lines)

    def verdict(self, path: Path, is_folder: bool) -> bool | None:
        """True if the last pattern that names `path` drops it, False if it keeps it, None if none does.

        The folders above `path` are the caller's to ask about.
        """
        name = _as_text(path.name)
        if name not in self._by_name:
            self._by_name[name] = [line for line in reversed(self._lines) if _last_step(line).match(name)]
        for line in self._by_name[name]:
            if _names(line.removeprefix("!"), _as_text(relative_name(path, self._base)), is_folder):
                return not line.startswith("!")
        return None


class PathPatterns:
    """Patterns from the settings or the command line, where a path may also be written as in a shell."""

    def __init__(self, base: Path, patterns: Iterable[str]) -> None:
        self._base = base
        self._list = PatternList(base, (_anchored(each, base) for p in patterns for each in _spellings(p)))
        self._folders: dict[Path, bool] = {}

    def matches(self, file: Path) -> bool:
        """Whether the patterns name the file or a folder that holds it."""
        return self.matches_folder(file.parent) or bool(self._list.verdict(file, is_folder=False))

    def matches_folder(self, folder: Path) -> bool:
        unknown = []
        while folder not in self._folders and not is_within(self._base, folder) and folder.name:
            unknown.append(folder)
            folder = folder.parent
        matched = self._folders.get(folder, False)
        for below in reversed(unknown):
            matched = self._folders[below] = matched or bool(self._list.verdict(below, is_folder=True))
        return matched


def _spellings(pattern: str) -> list[str]:
    """As a file name. A pattern from the command line is one already, and one from the settings is not."""
    try:
        os.fsencode(pattern)
    except UnicodeEncodeError:
        return [as_file_name(pattern)]
    return list(dict.fromkeys((pattern, as_file_name(pattern))))


def _as_text(name: str) -> str:
    """A name without the surrogates that stand for undecoded bytes, which pathspec may refuse."""
    return name if name.isascii() else os.fsencode(name).decode("utf-8", "replace")


def _anchored(pattern: str, base: Path) -> str:
    pattern = pattern.replace(os.sep, "/")
    for prefix in ("./", f"{base.as_posix()}/"):
        if pattern.startswith(prefix):
            return "/" + pattern.removeprefix(prefix)
    return pattern


def _names(pattern: str, relative: str, is_folder: bool) -> bool:
    """Whether the pattern matches the path itself. pathspec also matches whatever lies below a match."""
    name = relative.rpartition("/")[2]
    steps = pattern.rstrip().removesuffix("/")
    if pattern.rstrip().endswith("/") and not is_folder:
        return False
    if "/" not in steps:
        return _matcher(pattern)(name + "/" * is_folder)
    if "**" not in steps and steps.removeprefix("/").count("/") != relative.count("/"):
        return False
    return _matcher(pattern)(relative + "/" * (is_folder and not steps.endswith("**")))


@cache
def _matcher(pattern: str) -> Callable[[str], bool]:
    from pathspec import GitIgnoreSpec

    try:
        return GitIgnoreSpec.from_lines([pattern]).match_file
    except (ValueError, re.error):
        return lambda _: False  # For git too, a malformed pattern matches nothing.


@cache
def _last_step(line: str) -> re.Pattern[str]:
    """At least every name that the pattern can end in. Without it, `**/a` would also name `a/b`."""
    step = line.removeprefix("!").rstrip().rstrip("/").rpartition("/")[2]
    step = re.sub(r"\[\w+\]", "?", step)
    return re.compile(fnmatch.translate(re.sub(r"[\[\\].*", "*", step)))


def git_folder(repository: Path, lines_of: Callable[[Path], list[str]]) -> Path:
    """In a submodule or a linked work tree, `.git` is a file that points at it."""
    folder = repository / ".git"
    for line in lines_of(folder)[:1]:
        folder = repository / line.removeprefix("gitdir:").strip()
    for line in lines_of(folder / "commondir")[:1]:
        folder = folder / line
    return folder


def dropped(lists: Sequence[PatternList], path: Path, is_folder: bool) -> bool:
    """Whether the last list that has a verdict on `path` drops it."""
    for patterns in reversed(lists):
        if (verdict := patterns.verdict(path, is_folder)) is not None:
            return verdict
    return False
