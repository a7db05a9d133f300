"""The roots that could be run, the files that each loads, and the var-files to plan it with."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from codemod.discovery.tree import relative_name
from codemod.engine import FileChange, Settings
from codemod.engine.runner import find_code
from codemod.iteration import grouped
from codemod.terraform.config.paths import auto_var_files
from codemod.terraform.config.project import Project, RootConfig
from codemod.verify.verification import NotReadyError


@dataclass(frozen=True, slots=True, eq=False)
class RunnableRoot:
    path: Path
    # For messages.
    name: str
    configs: tuple[RootConfig, ...]
    # The folders of its local modules, itself among them, and the real paths of all that they load.
    modules: frozenset[Path]
    files: frozenset[Path]

    @property
    def is_library(self) -> bool:
        return all(config.library for config in self.configs)

    def loads(self, change: FileChange) -> bool:
        return change.path in self.files or (change.before is None and change.path.parent in self.modules)

    @property
    def named_var_files(self) -> list[Path]:
        """Those that do not load by themselves. Where several sets fit, the fullest will do to validate."""
        files = max((config.var_files for config in self._chosen if not config.unit), key=len, default=())
        automatic = auto_var_files([file.name for file in files if file.parent == self.path])
        return [file for file in files if file.parent != self.path or file.name not in automatic]

    @property
    def _chosen(self) -> list[RootConfig]:
        real = [config for config in self.configs if not config.library]
        return [config for config in real if config.selected] or real

    def planned_run(self) -> RootConfig:
        """The configuration that fits the state that the root is initialised for. Raises NotReadyError."""
        configs = self._chosen
        if any(config.unit for config in configs):
            raise NotReadyError(
                f"{self.name} is run by Terragrunt, so tfmend cannot plan it. Pass its plan with --plan."
            )
        if len({config.var_files for config in configs}) > 1:
            ways = ", ".join(config.label or "no --var-file" for config in configs)
            raise NotReadyError(
                f"{self.name} can be planned in several ways ({ways}), and only one fits its current state. "
                "Choose with --var-file."
            )
        return configs[0]


def find_roots(paths: Sequence[Path], settings: Settings) -> list[RunnableRoot]:
    """The roots that load a file under PATH, wherever they lie."""
    found = find_code(paths, settings)
    base = (settings.boundary or Path.cwd()).resolve()
    roots = (root for project in found.projects for root in _roots(project, base))
    return sorted((root for root in roots if root.files & found.in_scope), key=lambda root: root.path.parts)


def affected(roots: Iterable[RunnableRoot], changes: Sequence[FileChange]) -> list[RunnableRoot]:
    """The roots that load a changed file. A library is validated as part of its caller, if it has one."""
    touched = [root for root in roots if any(map(root.loads, changes))]
    return [
        root
        for root in touched
        if not (root.is_library and any(root.modules < other.modules for other in touched))
    ]


def _roots(project: Project, base: Path) -> Iterator[RunnableRoot]:
    for path, configs in grouped((config.root, config) for config in project.configs).items():
        modules = project.called_from(path)
        files = [file for module in modules for file in project.modules[module]]
        files += [file for config in configs for file in config.input_files]
        files += [
            file for file, readers in project.data_files.items() if not set(readers).isdisjoint(modules)
        ]
        real = frozenset(project.links.get(file, file) for file in files)
        name = "the current folder" if path == base else relative_name(path, base)
        yield RunnableRoot(path, name, tuple(configs), frozenset(modules), real)
