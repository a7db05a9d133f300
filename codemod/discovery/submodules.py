"""The git submodules of the repositories under PATH."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from codemod.discovery.tree import Folder, Problem, Tree, is_within
from codemod.discovery.walk import Selection
from codemod.terraform.config.paths import as_file_name, source_path

_PATH = r'(?m)^[ \t]*path[ \t]*=[ \t]*"?(.*?)"?[ \t\r]*$'


class Submodules:
    def __init__(self, tree: Tree, selection: Selection, walked: Iterable[Folder]) -> None:
        self._selection = selection
        paths = (path for folder in walked if folder.is_repository for path in _listed(tree, folder.path))
        self._folders = [tree.folders[path] for path in paths if path in tree.folders]
        self._borrowed = [folder.path for folder in self._folders if not selection.starts_in(folder.path)]

    def holding(self, paths: Iterable[Path]) -> tuple[Path, ...]:
        """Those that hold one of the paths, but for those that PATH names."""
        paths = list(paths) if self._borrowed else []
        return tuple(each for each in self._borrowed if any(is_within(path, each) for path in paths))

    def notes(self) -> Iterator[Problem]:
        for folder in self._folders:
            if not (folder.is_repository or folder.files or folder.subfolders) and self._selection.covers(
                folder.path
            ):
                yield Problem(
                    folder.path,
                    "is a git submodule that is not checked out; run `git submodule update --init`",
                )


def _listed(tree: Tree, repository: Path) -> Iterator[Path]:
    file = tree.find_file(repository / ".gitmodules")
    text = ((file and tree.read(file)) or b"").decode("utf-8-sig", "surrogateescape")
    return (Path(source_path(repository, as_file_name(path))) for path in re.findall(_PATH, text))
