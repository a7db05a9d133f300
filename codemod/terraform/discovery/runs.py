"""Decides which modules are roots, and the ways in which each is run."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from codemod.terraform.discovery.combinations import Combination, combine
from codemod.terraform.discovery.modules import ModuleGraph, ModuleSketch, cycle_entries
from codemod.terraform.discovery.names import auto_var_files, is_trial
from codemod.terraform.discovery.ownership import Claims, Ownership, VarFileKeys
from codemod.terraform.discovery.tree import Folder, relative_name, steps_from
from codemod.terraform.layout import Run


class RunPlanner:
    """`configured` holds the var-files that the settings give a root, in place of a guess."""

    def __init__(
        self,
        graph: ModuleGraph,
        keys: VarFileKeys,
        units: Iterable[Run],
        configured: Mapping[ModuleSketch, Sequence[Combination]],
    ) -> None:
        self._graph = graph
        self._keys = keys
        self._configured = configured
        self._units: dict[ModuleSketch, list[Run]] = defaultdict(list)
        for run in units:
            self._units[graph.modules[run.root]].append(run)

    def plan(self, walked: Iterable[Folder], links: Mapping[Path, Path]) -> dict[ModuleSketch, list[Run]]:
        """The runs of every root. Each module is reached from one of them."""
        modules = self._graph.modules
        ownership = Ownership(self._graph, self._keys, {folder.path: folder for folder in walked})
        taken = {file for runs in self._units.values() for run in runs for file in run.var_files}
        ownership.guess(filter(self._stands_alone, modules.values()), taken)
        ownership.drop_linked(links)
        planned = {module: self._runs(module, ownership.claims.get(module)) for module in modules.values()}
        planned = {module: runs for module, runs in planned.items() if runs}
        for module in cycle_entries(modules, planned):
            planned[module] = [replace(_plain(module), library=not module.has_provider)]
        return planned

    def choose(self, module: ModuleSketch, runs: Sequence[Run], files: Combination) -> list[Run]:
        """Judge the root with `files`. Its other runs stay, as users of its code."""
        bases = self._units.get(module) or [_plain(module)]
        chosen = [_with_files(base, files) for base in bases]
        superseded = {(run.unit, run.var_files) for run in chosen}
        superseded |= {(run.unit, run.var_files) for run in bases if self._lacks(module, run, files)}
        kept = (run for run in runs if run.library or (run.unit, run.var_files) not in superseded)
        return chosen + [replace(run, selected=False) for run in kept]

    def _stands_alone(self, module: ModuleSketch) -> bool:
        """Whether it is a root whatever var-files lie near it."""
        if module in self._units:
            return False
        return not module.callers or module.is_deployed or bool(auto_var_files(module.folder.files))

    def _runs(self, module: ModuleSketch, claims: Claims | None) -> list[Run]:
        claims = claims or Claims()
        units = self._units.get(module, [])
        in_place = [run for run in units if run.unit == module.path]
        base = in_place[0] if in_place else _plain(module)
        runs = [run for run in units if run is not base]
        if module in self._configured:
            return runs + [_with_files(base, files) for files in self._configured[module] or [()]]
        is_root = in_place or claims.owned or self._stands_alone(module)
        if self._is_library(module, claims):
            runs.append(replace(base, library=True))
        elif is_root and not self._lacks(module, base, claims.owned):
            runs.append(base)
        owned = combine(module.path, claims.owned, self._keys) if claims.owned else []
        runs += [_with_files(base, files) for files in owned]
        if claims.possible:
            wider = combine(module.path, claims.owned + claims.possible, self._keys)
            runs += [
                replace(_with_files(base, files), selected=False) for files in wider if files not in owned
            ]
        return runs

    def _is_library(self, module: ModuleSketch, claims: Claims) -> bool:
        if module.has_provider or module.is_deployed or module in self._units:
            return False
        if auto_var_files(module.folder.files):
            return False
        users = [caller.path for caller in module.callers] + [file.parent for file in claims.owned]
        return all(is_trial(steps_from(module.path, user)) for user in users)

    def _lacks(self, module: ModuleSketch, run: Run, files: Sequence[Path]) -> bool:
        """Whether the run cannot be made, for want of a variable that only `files` supply."""
        if not files or run.unit is not None:
            return False
        return bool(self._graph.required(module, self._keys.of(files) - self._keys.of(run.var_files)))


def _plain(module: ModuleSketch) -> Run:
    return Run(module.path, tuple(module.path / name for name in auto_var_files(module.folder.files)))


def _with_files(base: Run, files: Combination) -> Run:
    names = " + ".join(relative_name(file, base.root) for file in files)
    weaker = tuple(file for file in base.var_files if file not in files)
    return replace(base, var_files=weaker + files, label=" with ".join(filter(None, (base.label, names))))
