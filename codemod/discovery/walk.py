"""The walk, and which of the files that it meets were asked for."""

import os
import stat
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

from codemod.discovery.ignore_patterns import PathPatterns, PatternList, dropped, git_folder
from codemod.discovery.tree import Folder, Problem, Tree, is_within
from codemod.terraform.config.paths import (
    MODULE_SUFFIXES,
    SKIPPED_FOLDERS,
    UNIT_FILES,
    VAR_SUFFIXES,
    as_file_name,
    real_path,
)


class _FolderState(NamedTuple):
    """What holds in one folder of the walk."""

    ignore: tuple[PatternList, ...]
    exclude: tuple[PathPatterns, ...]
    under_path: bool


class Exclusions(Protocol):
    @property
    def base(self) -> Path: ...

    @property
    def patterns(self) -> Sequence[str]: ...


class Selection:
    """Walks each PATH and the repository round it. It then knows which files were asked for."""

    def __init__(self, tree: Tree, paths: Iterable[Path], exclude: Iterable[Exclusions]) -> None:
        self.errors: list[Problem] = []
        self.named_files: set[Path] = set()
        self._named_folders: set[Path] = set()
        self._tree = tree
        self._exclude = [(real_path(item.base), item.patterns) for item in exclude if item.patterns]
        self._places: dict[Path, _FolderState] = {}
        self._tops: list[Path] = []
        for path in paths:
            self._add(path)
        self._file_folders = {file.parent for file in self.named_files}
        starts = self._named_folders | self._file_folders
        self._on_the_way = {folder for start in starts for folder in (start, *start.parents)}
        for start in sorted(starts):
            if start not in self._places:
                self._walk(self._top(start))
            if start not in self._places:
                # A folder on the way may be open to pass through, but not to list.
                self._walk(start)

    def choose(self, folder: Path, files: Sequence[Path]) -> Sequence[Path]:
        """Those of a folder's files that were asked for."""
        place = self._places.get(folder)
        if place is None:
            return ()
        if place.under_path and not place.ignore and not place.exclude:
            return files
        return [file for file in files if self._names(place, file)]

    def names(self, file: Path) -> bool:
        """Whether the file was asked for, wherever it may link to."""
        place = self._places.get(file.parent)
        return place is not None and self._names(place, file)

    def may_edit(self, file: Path) -> bool:
        """A fix for a file that was named may also write the files beside it."""
        if file.parent not in self._file_folders:
            return self.names(file)
        return self.allows(file)

    def allows(self, file: Path) -> bool:
        """Whether a file of the walk is neither excluded nor ignored, under PATH or not."""
        place = self._places.get(file.parent)
        if place is None or any(patterns.matches(file) for patterns in place.exclude):
            return False
        return file in self.named_files or not dropped(place.ignore, file, is_folder=False)

    def covers(self, folder: Path) -> bool:
        """Whether the folder lies under a PATH, and is neither excluded nor ignored."""
        place = self._places.get(folder)
        if place is None or not place.under_path:
            return False
        return not any(patterns.matches_folder(folder) for patterns in place.exclude)

    def starts_in(self, folder: Path) -> bool:
        """Whether a PATH is the folder, or lies in it."""
        return folder in self._on_the_way

    def top_of(self, path: Path) -> Path | None:
        """The repository that holds a path, or else the folder where the walk began."""
        return next((top for top in self._tops if is_within(path, top)), None)

    def walked(self) -> list[Folder]:
        return [self._tree.folders[path] for path in self._places]

    def _names(self, place: _FolderState, file: Path) -> bool:
        if place.exclude and any(patterns.matches(file) for patterns in place.exclude):
            return False
        if place.under_path and not dropped(place.ignore, file, is_folder=False):
            return True
        return file in self.named_files

    def _add(self, path: Path) -> None:
        try:
            mode = path.stat().st_mode
        except OSError as error:
            self.errors.append(Problem(path.absolute(), f"cannot be read: {error.strerror}"))
            return
        if stat.S_ISDIR(mode):
            self._named_folders.add(real_path(path))
        elif path.name.endswith((*MODULE_SUFFIXES, *VAR_SUFFIXES, ".hcl", *UNIT_FILES)):
            self.named_files |= {self._tree.locate(path), real_path(path)}
        else:
            self.errors.append(Problem(path.absolute(), "is neither a folder nor a Terraform file"))

    def _top(self, start: Path) -> Path:
        """Where the search for callers ends."""
        if repository := self._tree.repository(start):
            return repository
        here = real_path(os.curdir)
        # A container often starts in /, which is nobody's project.
        return here if is_within(start, here) and here != here.parent and self._tree.admits(here) else start

    def _walk(self, top: Path) -> None:
        self._tops.append(top)
        pending = [(top, _FolderState((), self._exclusions(top), under_path=False))]
        while pending:
            path, outer = pending.pop()
            folder = self._tree.folder(path)
            under_path = outer.under_path or path in self._named_folders
            if folder.is_repository and not under_path and path not in self._on_the_way:
                continue
            if folder.is_download and path not in self._on_the_way:
                continue
            ignore = self._ignore_rules(folder, outer.ignore)
            is_alike = ignore is outer.ignore and under_path == outer.under_path
            place = self._places[path] = (
                outer if is_alike else _FolderState(ignore, outer.exclude, under_path)
            )
            for name in folder.subfolders:
                child = path / name
                if name not in SKIPPED_FOLDERS and not dropped(place.ignore, child, is_folder=True):
                    pending.append((child, place))
                elif child in self._on_the_way:
                    # A PATH is read even where git ignores it, but its neighbours are not in scope.
                    pending.append((child, place._replace(ignore=(), under_path=False)))

    def _exclusions(self, top: Path) -> tuple[PathPatterns, ...]:
        """Patterns that start from a folder away from the walk also apply from its top."""
        patterns = [PathPatterns(base, lines) for base, lines in self._exclude]
        away = (lines for base, lines in self._exclude if not (is_within(top, base) or is_within(base, top)))
        return (*patterns, *(PathPatterns(top, lines) for lines in away))

    def _ignore_rules(self, folder: Folder, outer: tuple[PatternList, ...]) -> tuple[PatternList, ...]:
        files = []
        if folder.is_repository:
            outer = ()
            files.append(git_folder(folder.path, self._lines) / "info" / "exclude")
        if ".gitignore" in folder.files:
            files.append(folder.path / ".gitignore")
        if not files:
            return outer
        return outer + tuple(filter(None, (PatternList(folder.path, self._lines(file)) for file in files)))

    def _lines(self, path: Path) -> list[str]:
        file = self._tree.find_file(path)
        data = file and self._tree.read(file)
        text = data.decode("utf-8-sig", "surrogateescape") if data else ""
        return list(map(as_file_name, text.splitlines()))
