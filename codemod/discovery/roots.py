"""Decides which modules are roots, and the configurations of each: guessed, or named by the user."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

from codemod.discovery.module_graph import ModuleGraph, ModuleSummary, cycle_entries, reach
from codemod.discovery.tree import Folder, Problem, Tree, relative_name, steps_from
from codemod.discovery.var_file_owners import Ownership, lend_var_files
from codemod.discovery.var_files import Combination, VarFileKeys, combine
from codemod.discovery.walk import Selection
from codemod.iteration import grouped
from codemod.syntax import Document, ParseError
from codemod.terraform.config.paths import is_trial, passed_var_files
from codemod.terraform.config.project import RootConfig

_Configs = dict[ModuleSummary, list[RootConfig]]


class ConfigPlanner:
    """`configured` holds the var-files that the settings give a root, in place of a guess."""

    def __init__(
        self,
        graph: ModuleGraph,
        keys: VarFileKeys,
        units: Iterable[RootConfig],
        configured: Mapping[ModuleSummary, Sequence[Combination]],
    ) -> None:
        self._graph = graph
        self._keys = keys
        self._configured = configured
        self._units = grouped((graph.modules[config.root], config) for config in units)

    def plan(
        self, walked: Sequence[Folder], links: Mapping[Path, Path]
    ) -> dict[ModuleSummary, list[RootConfig]]:
        """The configurations of every root. Each module is reached from one of them."""
        modules = self._graph.modules
        self._share_out_var_files(walked, links)
        planned = {module: configs for module in modules.values() if (configs := self._configs(module))}
        for module in cycle_entries(modules, planned):
            planned[module] = [replace(_plain(module), library=not module.has_provider)]
        return planned

    def choose(
        self, module: ModuleSummary, configs: Sequence[RootConfig], files: Combination
    ) -> list[RootConfig]:
        """Check the root with `files`. Its other configurations stay, as users of its code."""
        bases = self._units.get(module) or [_plain(module)]
        chosen = [_with_files(base, files) for base in bases]
        superseded = {(config.unit, config.var_files) for config in chosen}
        superseded |= {
            (config.unit, config.var_files) for config in bases if self._lacks(module, config, files)
        }
        kept = (
            config
            for config in configs
            if config.library or (config.unit, config.var_files) not in superseded
        )
        return chosen + [replace(config, selected=False) for config in kept]

    def _share_out_var_files(self, walked: Sequence[Folder], links: Mapping[Path, Path]) -> None:
        modules = self._graph.modules
        holders = (folder for folder in walked if folder.var_files)
        found = {folder: passed_var_files(folder.var_files, folder.path in modules) for folder in holders}
        var_files = {
            folder: [folder.path / name for name in names] for folder, names in found.items() if names
        }
        if not var_files and not (found and any(folder.other_files for folder in walked)):
            return
        ownership = Ownership(self._graph, self._keys, walked)
        taken = {file for configs in self._units.values() for config in configs for file in config.var_files}
        roots = list(filter(self._stands_alone, modules.values()))
        ownership.guess(var_files, roots, taken)
        lend_var_files(self._graph, self._keys, roots, var_files)
        ownership.drop_linked(links)

    def _stands_alone(self, module: ModuleSummary) -> bool:
        """Whether it is a root whatever var-files lie near it."""
        if module in self._units:
            return False
        return not module.callers or module.is_deployed or bool(module.auto_var_files)

    def _configs(self, module: ModuleSummary) -> list[RootConfig]:
        units = self._units.get(module, [])
        in_place = [config for config in units if config.unit == module.path]
        base = in_place[0] if in_place else _plain(module)
        configs = [config for config in units if config is not base]
        if module in self._configured:
            return configs + [_with_files(base, files) for files in self._configured[module] or [()]]
        is_root = in_place or module.var_files or self._stands_alone(module)
        if self._is_library(module):
            configs.append(replace(base, library=True))
        elif is_root and not self._lacks(module, base, module.var_files):
            configs.append(base)
        if module.var_files or module.possible_var_files:
            configs += self._configs_with_var_files(module, base)
        return configs

    def _configs_with_var_files(self, module: ModuleSummary, base: RootConfig) -> list[RootConfig]:
        owned = combine(module.path, module.var_files, self._keys)
        configs = [_with_files(base, files) for files in owned]
        if module.possible_var_files:
            wider = combine(module.path, module.var_files + module.possible_var_files, self._keys)
            configs += [
                replace(_with_files(base, files), selected=False) for files in wider if files not in owned
            ]
        return configs

    def _is_library(self, module: ModuleSummary) -> bool:
        if module.has_provider or module.is_deployed or module.auto_var_files or module in self._units:
            return False
        users = chain((caller.path for caller in module.callers), (file.parent for file in module.var_files))
        return all(is_trial(steps_from(module.path, user)) for user in users)

    def _lacks(self, module: ModuleSummary, config: RootConfig, files: Sequence[Path]) -> bool:
        """Whether the configuration cannot be planned, for want of a variable that only `files` supply."""
        if not files or config.unit is not None:
            return False
        return bool(self._graph.required(module, self._keys.of(files) - self._keys.of(config.var_files)))


def _plain(module: ModuleSummary) -> RootConfig:
    return RootConfig(module.path, module.auto_var_files)


def _with_files(base: RootConfig, files: Combination) -> RootConfig:
    names = " + ".join(relative_name(file, base.root) for file in files)
    weaker = tuple(file for file in base.var_files if file not in files)
    return replace(base, var_files=weaker + files, label=" with ".join(filter(None, (base.label, names))))


class NamedVarFiles:
    def __init__(self, tree: Tree, graph: ModuleGraph, keys: VarFileKeys, selection: Selection) -> None:
        self.errors: list[Problem] = []
        self._tree = tree
        self._graph = graph
        self._keys = keys
        self._selection = selection

    def configured(
        self, root_var_files: Mapping[Path, Sequence[Sequence[Path]]]
    ) -> dict[ModuleSummary, list[Combination]]:
        """The alternatives that the settings give to each root."""
        configured = {}
        for root, alternatives in root_var_files.items():
            folder = self._tree.follow(root.absolute(), ".")
            if module := folder and self._graph.add(folder):
                configured[module] = [tuple(map(self._tree.locate, files)) for files in alternatives]
            else:
                self.errors.append(
                    Problem(root.absolute(), "has var-files in the settings, but no .tf files")
                )
        if not configured:
            return configured
        # A file that is missing from this checkout matters only to the roots that are to be checked.
        for module in self._concerned() & configured.keys():
            for file in {file for files in configured[module] for file in files}:
                self._check(file)
        return configured

    def apply(self, var_files: Sequence[Path], planner: ConfigPlanner, configs: _Configs) -> _Configs:
        """Pass each file to the roots that declare some of its keys: those under PATH, or else callers."""
        if not var_files:
            return configs
        files = [file for file in map(self._tree.locate, var_files) if self._check(file)]
        roots = [root for root in configs if any(map(self._selection.names, root.files))]
        callers = [root for root in self._concerned() if root in configs]
        given: dict[ModuleSummary, list[Path]] = {}
        for file in files:
            takers = self._takers(file, roots) or self._takers(file, callers)
            for root in takers:
                given.setdefault(root, []).append(file)
            if not takers and self._keys[file]:
                self.errors.append(Problem(file, "sets no variable that a root module under PATH declares"))
        return configs | {
            root: planner.choose(root, configs[root], tuple(files)) for root, files in given.items()
        }

    def _takers(self, file: Path, roots: list[ModuleSummary]) -> list[ModuleSummary]:
        return [root for root in roots if not self._keys[file].isdisjoint(self._graph.variables(root))]

    def _concerned(self) -> set[ModuleSummary]:
        """The modules under PATH, and all that call them. Every module, if PATH holds none."""
        modules = self._graph.modules.values()
        asked = [module for module in modules if any(map(self._selection.names, module.files))]
        return reach(asked, upward=True) if asked else set(modules)

    def _check(self, file: Path) -> bool:
        data = self._tree.read(file)
        if data is None:
            self.errors.append(Problem(file, self._tree.unread[file]))
            return False
        try:
            Document(file, data).check()
        except ParseError as error:
            self.errors.append(Problem(file, f"line {error.line}, column {error.column}: {error.cause}"))
            return False
        return True
