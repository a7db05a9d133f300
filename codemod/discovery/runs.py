"""Decides which modules are roots, and the ways in which each is run."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

from codemod.discovery.modules import ModuleGraph, ModuleSketch, cycle_entries
from codemod.discovery.tree import Folder, relative_name, steps_from
from codemod.discovery.var_files import Combination, VarFileKeys
from codemod.terraform.config.file_names import is_trial, passed_var_files
from codemod.terraform.config.project import RootConfig


class ConfigPlanner:
    """`configured` holds the var-files that the settings give a root, in place of a guess."""

    def __init__(
        self,
        graph: ModuleGraph,
        keys: VarFileKeys,
        units: Iterable[RootConfig],
        configured: Mapping[ModuleSketch, Sequence[Combination]],
    ) -> None:
        self._graph = graph
        self._keys = keys
        self._configured = configured
        self._units: dict[ModuleSketch, list[RootConfig]] = defaultdict(list)
        for config in units:
            self._units[graph.modules[config.root]].append(config)

    def plan(
        self, walked: Sequence[Folder], links: Mapping[Path, Path]
    ) -> dict[ModuleSketch, list[RootConfig]]:
        """The runs of every root. Each module is reached from one of them."""
        modules = self._graph.modules
        self._share_out_var_files(walked, links)
        planned = {module: configs for module in modules.values() if (configs := self._configs(module))}
        for module in cycle_entries(modules, planned):
            planned[module] = [replace(_plain(module), library=not module.has_provider)]
        return planned

    def choose(
        self, module: ModuleSketch, configs: Sequence[RootConfig], files: Combination
    ) -> list[RootConfig]:
        """Judge the root with `files`. Its other runs stay, as users of its code."""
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
        var_files = {folder: names for folder, names in found.items() if names}
        if not var_files and not (found and any(folder.other_files for folder in walked)):
            return
        from codemod.discovery.borrowing import lend_var_files
        from codemod.discovery.ownership import Ownership

        ownership = Ownership(self._graph, self._keys, walked)
        taken = {file for configs in self._units.values() for config in configs for file in config.var_files}
        roots = list(filter(self._stands_alone, modules.values()))
        ownership.guess(var_files, roots, taken)
        lend_var_files(self._graph, self._keys, roots, var_files)
        ownership.drop_linked(links)

    def _stands_alone(self, module: ModuleSketch) -> bool:
        """Whether it is a root whatever var-files lie near it."""
        if module in self._units:
            return False
        return not module.callers or module.is_deployed or bool(module.auto_var_files)

    def _configs(self, module: ModuleSketch) -> list[RootConfig]:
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

    def _configs_with_var_files(self, module: ModuleSketch, base: RootConfig) -> list[RootConfig]:
        from codemod.discovery.combinations import combine

        owned = combine(module.path, module.var_files, self._keys)
        configs = [_with_files(base, files) for files in owned]
        if module.possible_var_files:
            wider = combine(module.path, module.var_files + module.possible_var_files, self._keys)
            configs += [
                replace(_with_files(base, files), selected=False) for files in wider if files not in owned
            ]
        return configs

    def _is_library(self, module: ModuleSketch) -> bool:
        if module.has_provider or module.is_deployed or module.auto_var_files or module in self._units:
            return False
        users = chain((caller.path for caller in module.callers), (file.parent for file in module.var_files))
        return all(is_trial(steps_from(module.path, user)) for user in users)

    def _lacks(self, module: ModuleSketch, config: RootConfig, files: Sequence[Path]) -> bool:
        """Whether the run cannot be made, for want of a variable that only `files` supply."""
        if not files or config.unit is not None:
            return False
        return bool(self._graph.required(module, self._keys.of(files) - self._keys.of(config.var_files)))


def _plain(module: ModuleSketch) -> RootConfig:
    return RootConfig(module.path, module.auto_var_files)


def _with_files(base: RootConfig, files: Combination) -> RootConfig:
    names = " + ".join(relative_name(file, base.root) for file in files)
    weaker = tuple(file for file in base.var_files if file not in files)
    return replace(base, var_files=weaker + files, label=" with ".join(filter(None, (base.label, names))))
