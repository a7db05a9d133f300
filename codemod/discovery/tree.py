"""The folders on disk, each listed once, and reading that cannot hang."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from codemod.syntax import ParseError
from codemod.syntax.document import read_bytes
from codemod.terraform.config.data_files import LANGUAGES
from codemod.terraform.config.paths import (
    DEPLOYMENT_SUFFIX,
    LOCK_FILE,
    MODULE_SUFFIXES,
    SCRIPT_SUFFIXES,
    SKIPPED_FOLDERS,
    STACK_SUFFIXES,
    TEST_SUFFIXES,
    UNIT_FILES,
    VAR_SUFFIXES,
    real_path,
    source_path,
)

SOURCE_VERSION_FILE = ".terragrunt-source-version"
_MANIFEST = "modules.json"
_KEPT = (*MODULE_SUFFIXES, *VAR_SUFFIXES, *UNIT_FILES, LOCK_FILE, ".gitignore")
_OTHERS = (*TEST_SUFFIXES, *STACK_SUFFIXES, DEPLOYMENT_SUFFIX, *SCRIPT_SUFFIXES)
_DATA = tuple(LANGUAGES)


class Problem(NamedTuple):
    path: Path
    cause: str


@dataclass(eq=False, repr=False, slots=True)
class Folder:
    path: Path
    # Only the files that matter to Terraform, Terragrunt or git.
    files: frozenset[str]
    # Those of them that are var-files, in order.
    var_files: Sequence[str]
    subfolders: Sequence[str]
    linked_folders: Sequence[str]
    is_repository: bool
    # Tests, stacks and scripts, which use a module from outside.
    other_files: Sequence[str]
    # The names that end as those of YAML and JSON files do.
    data_files: Sequence[str]
    # Terraform or Terragrunt has downloaded what it holds.
    is_download: bool


def is_within(path: Path, folder: Path) -> bool:
    """Like `Path.is_relative_to`, at a tenth of the cost."""
    return path.parts[: len(folder.parts)] == folder.parts


def is_installed(path: Path) -> bool:
    """Whether a file lies in what Terraform or Terragrunt has downloaded."""
    return any(folder.name in SKIPPED_FOLDERS or _is_download(folder) for folder in path.parents)


def _is_download(folder: Path) -> bool:
    """`TF_DATA_DIR` and `download_dir` may give it any name, and need not be set in this run."""
    if folder.name == "modules":
        with suppress(OSError, ParseError):
            return re.match(rb'\s*\{\s*"Modules"\s*:', read_bytes(folder / _MANIFEST)) is not None
    return os.path.lexists(folder / SOURCE_VERSION_FILE)


def steps_from(folder: Path, path: Path) -> tuple[str, ...]:
    """The steps of `path` that follow what it has in common with `folder`."""
    for depth, (ours, theirs) in enumerate(zip(folder.parts, path.parts, strict=False)):
        if ours != theirs:
            return path.parts[depth:]
    return path.parts[len(folder.parts) :]


def relative_name(path: Path, folder: Path) -> str:
    return "/".join([".."] * len(steps_from(path, folder)) + list(steps_from(folder, path))) or "."


class Tree:
    """Real folders, found by a walk or asked for by name. Nothing outside `boundary` is asked for."""

    def __init__(self, boundary: Path | None) -> None:
        self.boundary = boundary
        self.folders: dict[Path, Folder] = {}
        self.links: dict[Path, Path] = {}
        self.unlisted: dict[Path, str] = {}
        self.unread: dict[Path, str] = {}
        self._resolved: dict[str, Folder | None] = {}

    def admits(self, path: Path) -> bool:
        return self.boundary is None or is_within(path, self.boundary)

    def folder(self, path: Path) -> Folder:
        if (folder := self.folders.get(path)) is None:
            folder = self.folders[path] = self._resolved[str(path)] = self._list(path)
        return folder

    def follow(self, start: Path, source: str) -> Folder | None:
        """The folder that a local source names."""
        target = source_path(start, source)
        if target not in self._resolved:
            real = real_path(target) if "\0" not in target else None
            found = real is not None and self.admits(real) and os.path.isdir(real)  # noqa: PTH112
            self._resolved[target] = self.folder(real) if real and found else None
        return self._resolved[target]

    def ancestry(self, path: Path) -> Iterator[Path]:
        """`path` and the folders above it, as far as the boundary."""
        for folder in (path, *path.parents):
            yield folder
            if folder == self.boundary:
                return

    def repository(self, path: Path) -> Path | None:
        return next((folder for folder in self.ancestry(path) if os.path.lexists(folder / ".git")), None)

    def find_file(self, path: Path | str) -> Path | None:
        """The file in its real folder, if it is there and may be read."""
        if "\0" in str(path) or not os.path.isfile(path) or not self.admits(real_path(path)):  # noqa: PTH113
            return None
        return self.locate(Path(path))

    def locate(self, file: Path) -> Path:
        """The file in its real folder. It keeps its name even if it is a symlink."""
        located = real_path(file.parent) / file.name
        if os.path.islink(located):  # noqa: PTH114
            self.links[located] = real_path(located)
        return located

    def read(self, file: Path) -> bytes | None:
        """The bytes of a file, or None with the cause in `unread`."""
        try:
            if self.boundary and file in self.links and not self.admits(self.links[file]):
                raise OSError("it links to a file outside the repository")
            return read_bytes(file)
        except OSError as error:
            self.unread[file] = f"cannot be read: {_cause(error, file in self.links)}"
        except ParseError as error:
            self.unread[file] = f"cannot be read: {error.message}"
        return None

    def _list(self, path: Path) -> Folder:
        try:
            with os.scandir(path) as listing:
                entries = list(listing)
        except OSError as error:
            self.unlisted[path] = f"cannot be listed: {error.strerror}"
            entries = []
        files, subfolders, linked, others = [], [], [], []
        names = [entry.name for entry in entries]
        for name, entry in zip(names, entries, strict=True):
            if entry.is_file(follow_symlinks=False):
                if name.endswith(_KEPT):
                    files.append(name)
                elif name.endswith(_OTHERS):
                    others.append(name)
            elif entry.is_dir(follow_symlinks=False):
                subfolders.append(name)
            elif entry.is_symlink() and os.path.isdir(entry):  # noqa: PTH112
                linked.append(name)
            elif name.endswith(_OTHERS) and os.path.isfile(entry):  # noqa: PTH113
                others += [name] if self.admits(real_path(entry.path)) else []
            elif name.endswith(_KEPT):
                files.append(name)
                if entry.is_symlink():
                    self.links[path / name] = real_path(entry.path)
        var_files = sorted([name for name in files if name.endswith(VAR_SUFFIXES)])
        is_download = (_MANIFEST in names or SOURCE_VERSION_FILE in names) and _is_download(path)
        return Folder(
            path,
            frozenset(files),
            var_files,
            sorted(subfolders),
            linked,
            ".git" in names,
            sorted(others),
            [name for name in names if name.endswith(_DATA)],
            is_download,
        )


def _cause(error: OSError, is_link: bool) -> str:
    if is_link and isinstance(error, FileNotFoundError):
        return "it is a symlink to a file that does not exist"
    return error.strerror or str(error)
