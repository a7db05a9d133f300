"""`--since`: the files that have changed, and the root configurations that read them."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from codemod.discovery import real_path
from codemod.discovery.narrowing import files_of, only
from codemod.discovery.tree import is_within
from codemod.errors import UsageError
from codemod.git import GitError, repository_of
from codemod.rules.applied.revisions import changed_since
from codemod.terraform import Project, RootConfig
from codemod.terraform.config.data_files import LANGUAGES
from codemod.terraform.config.paths import LOCK_FILE, MODULE_SUFFIXES, VAR_SUFFIXES, fits


def changed_files(paths: Sequence[Path], revision: str) -> set[Path]:
    """In the repository of each PATH. A submodule is listed as a whole. Raises UsageError."""
    changed: set[Path] = set()
    tops = {repository_of(real_path(path)): path for path in paths}
    for top, path in tops.items():
        try:
            if top is None:
                raise GitError("it is not in a git repository")
            changed.update(changed_since(top, revision))
        except GitError as error:
            place = "the current folder" if path == Path() else path
            raise UsageError(f"--since {revision} cannot be read for {place}: {error}.") from None
    return changed


class Changes:
    def __init__(self, files: set[Path]) -> None:
        self._files = files
        # Submodules, and links to folders.
        self._folders = [real_path(path) for path in files if os.path.isdir(path)]  # noqa: PTH112
        self._data = [str(real_path(path)) for path in files if not path.name.endswith((".tf", ".tfvars"))]
        # A file that is gone is in no project, so its folder stands for it.
        self._edited_modules = {path.parent for path in files if path.name.endswith(MODULE_SUFFIXES)}
        # `find_in_parent_folders` may now find another.
        self._lost_unit_files = {
            path.parent for path in files if path.suffix in (".hcl", *LANGUAGES) and not os.path.lexists(path)
        }
        self._lost_var_files = {
            path.parent for path in files if path.name.endswith(VAR_SUFFIXES) and not os.path.lexists(path)
        }

    @property
    def has_data(self) -> bool:
        """Whether a function such as `file` is likely to read one of the files."""
        return bool(self._data)

    def includes(self, path: Path) -> bool:
        return path in self._files or any(is_within(path, folder) for folder in self._folders)

    def drops_settings(self, paths: Sequence[Path]) -> bool:
        """Whether a settings file at or above PATH has been deleted."""
        gone = (file for file in self._files if file.name == "tfmend.toml" and not os.path.lexists(file))
        return any(is_within(real_path(path), file.parent) for file in gone for path in paths)

    def narrow(self, project: Project) -> Project | None:
        """With only the configurations that the changes reach, or None if there is none."""
        edited = {folder for folder in project.modules if self._is_edited(project, folder)}
        touched = {
            config
            for config in project.configs
            if config.selected
            if self._sets_inputs(project, config)
            or (edited and edited.intersection(project.called_from(config.root)))
        }
        in_scope = project.in_scope.intersection(_with_targets(project, files_of(project, touched)))
        return replace(only(project, touched.__contains__), in_scope=in_scope) if in_scope else None

    def _is_edited(self, project: Project, folder: Path) -> bool:
        if folder in self._edited_modules:
            return True
        # A module, or a link or a submodule above it, may have been deleted or renamed.
        for lost in project.missing_calls.get(folder, ()):
            if lost in self._edited_modules or not self._files.isdisjoint((lost, *lost.parents)):
                return True
        for pattern in project.read_patterns.get(folder, ()):
            if any(fits(pattern, name) for name in self._data) or self.includes(Path(pattern)):
                return True
        may_differ = self._folders or project.links
        return bool(may_differ) and any(map(self.includes, _with_targets(project, project.modules[folder])))

    def _sets_inputs(self, project: Project, config: RootConfig) -> bool:
        home = config.home
        inputs = (*config.input_files, home / LOCK_FILE)
        if any(map(self.includes, _with_targets(project, inputs))):
            return True
        read = project.read_patterns.get(config.terragrunt[0], ()) if config.terragrunt else ()
        if any(self.includes(Path(name)) for name in read):
            return True
        if config.unit and any(is_within(config.unit, lost) for lost in self._lost_unit_files):
            return True
        # A deleted var-file may have been passed together with those beside, above or below it.
        return any(
            is_within(lost, home) or any(_is_near(lost, file.parent) for file in config.var_files)
            for lost in self._lost_var_files
        )


def _is_near(one: Path, other: Path) -> bool:
    return is_within(one, other) or is_within(other, one)


def _with_targets(project: Project, files: Iterable[Path]) -> Iterator[Path]:
    for file in files:
        yield file
        if project.links and file in project.links:
            yield project.links[file]
