"""Finds every instance of a module, in every root configuration."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from codemod.terraform.config.declarations import Declaration
from codemod.terraform.config.modules import Module
from codemod.terraform.config.project import RootConfig
from codemod.terraform.eval.instances import Instance
from codemod.terraform.eval.scopes import Scope

if TYPE_CHECKING:
    from codemod.terraform.workspace import Workspace

# For each module above the one that is sought: its calls that lead there.
Routes = dict[Module, list[Declaration]]
Found = TypeVar("Found")

# With fewer configurations than this, it is quicker to evaluate each than to rule some out.
MANY_CONFIGS = 8


class InstanceFinder:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._scopes: dict[Module, list[Scope]] = {}
        self._setting: dict[Path, dict[str, list[int]]] = {}

    def scopes_of(self, module: Module) -> list[Scope]:
        if module not in self._scopes:
            self._scopes[module] = self._search(module, lambda scope: [scope])
        return self._scopes[module]

    def library_scopes_of(self, module: Module) -> list[Scope]:
        routes, _ = self._routes(module)
        found = {
            number: config for root in routes for number, config in self._configs.get(root.folder, {}).items()
        }
        libraries = (found[number] for number in sorted(found) if found[number].library)
        roots = map(self._workspace.root_scope, libraries)
        return [scope for root in roots for scope in _descend(root, module, routes)]

    def instances_of(self, declaration: Declaration) -> list[Instance]:
        if len(self._workspace.project.configs) >= MANY_CONFIGS and declaration.repetition:
            return self._search(declaration.module, lambda scope: scope.instances(declaration))
        return [
            found for scope in self.scopes_of(declaration.module) for found in scope.instances(declaration)
        ]

    def _search(self, module: Module, take: Callable[[Scope], Iterable[Found]]) -> list[Found]:
        routes, unseen = self._routes(module)

        def within(root: Scope) -> Iterator[Found]:
            return (found for scope in _descend(root, module, routes) for found in take(scope))

        numbers = sorted({number for root in routes for number in self._configs_that_may_yield(root, within)})
        configs = (*map(self._workspace.project.configs.__getitem__, numbers), *unseen)
        return [found for root in map(self._workspace.root_scope, configs) for found in within(root)]

    def _routes(self, module: Module) -> tuple[Routes, list[RootConfig]]:
        """Also a configuration with unknown inputs for each call that is not followed or does not parse."""
        calls = self._workspace.calls
        routes: Routes = {module: []}
        unseen: list[RootConfig] = []
        waiting = [module]
        while waiting:
            callee = waiting.pop()
            unseen += self._workspace.project.unseen_configs.get(callee.folder, ())
            for caller in calls.probable_callers(callee):
                if not caller.check():
                    unseen.append(RootConfig(callee.folder, unseen_inputs=True, label=caller.folder.name))
                elif made := calls.made_by(caller).get(callee):
                    if caller not in routes:
                        waiting.append(caller)
                    routes.setdefault(caller, []).extend(made)
        return routes, unseen

    def _configs_that_may_yield(
        self, root: Module, within: Callable[[Scope], Iterator[object]]
    ) -> Iterable[int]:
        """If the defaults alone yield nothing, only a configuration that sets a variable on the way can."""
        configs = self._configs.get(root.folder, {})
        if len(configs) < MANY_CONFIGS or any(
            config.terragrunt or config.stack or config.unseen_inputs for config in configs.values()
        ):
            return configs
        probe = Scope(self._workspace, RootConfig(root.folder), root)
        if next(within(probe), None):
            return configs
        setting = self._configs_setting(root.folder)
        return {number for name in (*probe.variables_read(), "") for number in setting.get(name, ())}

    def _configs_setting(self, root: Path) -> dict[str, list[int]]:
        """By variable. Under the empty name: the configurations with a var-file that cannot be read."""
        if root not in self._setting:
            setting = self._setting[root] = {}
            for number, config in self._configs[root].items():
                for document in map(self._workspace.checked_document, config.var_files):
                    for name in [entry.type for entry in document.outline] if document else [""]:
                        setting.setdefault(name, []).append(number)
        return self._setting[root]

    @cached_property
    def _configs(self) -> dict[Path, dict[int, RootConfig]]:
        """Those of each root, by their numbers in the project, which are quicker to hash."""
        configs: dict[Path, dict[int, RootConfig]] = {}
        for number, config in enumerate(self._workspace.project.configs):
            configs.setdefault(config.root, {})[number] = config
            if config.remote:
                configs.setdefault(self._workspace.root_module(config).folder, {})[number] = config
        return configs


def _descend(scope: Scope, module: Module, routes: Routes) -> Iterator[Scope]:
    if scope.module is module:
        yield scope
        return
    if scope.config.remote and module.editable:
        yield from (each for each in [scope.unit_owner.scope] if each.module is module)
        return
    # A call may give other code in another root, and more than one of those may lead there.
    for call in dict.fromkeys(routes.get(scope.module, ())):
        for child in scope.children(call):
            yield from _descend(child, module, routes)
