"""Which module a `module` block calls, and who calls a module."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from pathlib import Path

from codemod.terraform.config.declarations import Declaration
from codemod.terraform.config.modules import Module
from codemod.terraform.config.paths import as_file_name, is_local, real_path, source_path
from codemod.terraform.config.project import Project
from codemod.terraform.config.registry_models import Model
from codemod.terraform.config.versions import Versions

Callee = tuple[Module | None, Versions | None]


def source_of(call: Declaration) -> str:
    return call.constant("source") or ""


class Calls:
    def __init__(self, project: Project, models: Sequence[Model], module: Callable[[Path], Module]) -> None:
        self._project = project
        self._known_models = models
        self._module = module
        self._callees: dict[Declaration, Callee] = {}
        self._models: dict[str, Model | None] = {}
        self._calls: dict[Module, dict[Module, list[Declaration]]] = {}

    def callee(self, call: Declaration) -> Callee:
        """The module, if it can be read, and for a registry module the releases that the call may get."""
        if call not in self._callees:
            self._callees[call] = self._callee(call)
        return self._callees[call]

    def _callee(self, call: Declaration) -> Callee:
        source = self._source(call)
        if is_local(source):
            folder = self._folder(call.module, source)
            return self._module(folder) if folder else None, None
        model = self.model(call)
        releases = model and model.releases(call)
        return (model.module(releases), releases) if model and releases else (None, None)

    def _source(self, call: Declaration) -> str:
        return source_of(call) or self._project.sources.get((call.module.folder, call.name), "")

    def model(self, call: Declaration) -> Model | None:
        source = source_of(call)
        if source not in self._models:
            standing = (model for model in self._known_models if model.stands_for(source))
            self._models[source] = next(standing, None)
        return self._models[source]

    def why_unread(self, call: Declaration) -> str:
        module, _ = self.callee(call)
        if module is None:
            missing = is_local(self._source(call))
            return f"the folder of {call.address} is missing" if missing else f"{call.address} is not local"
        return f"{call.address} calls itself" if module.check() else f"{call.address} does not parse"

    def _folder(self, module: Module, source: str) -> Path | None:
        target = source_path(module.folder, as_file_name(source))
        if target in self._folders or "\0" in target:
            return self._folders.get(target)
        return self._folders.get(str(real_path(target)))

    @cached_property
    def _folders(self) -> dict[str, Path]:
        return {str(folder): folder for folder in self._project.modules}

    def probable_callers(self, module: Module) -> list[Module]:
        """By the text alone, so also those that do not parse."""
        return list(map(self._module, self.calling_folders(module.folder)))

    def calling_folders(self, folder: Path) -> Sequence[Path]:
        return self._callers.get(folder, ())

    @cached_property
    def _callers(self) -> dict[Path, list[Path]]:
        callers: dict[Path, list[Path]] = {}
        for caller, callees in self._project.calls.items():
            for callee in callees:
                callers.setdefault(callee, []).append(caller)
        return callers

    def made_by(self, caller: Module) -> dict[Module, list[Declaration]]:
        """The calls in a module, by the module that they call."""
        if caller not in self._calls:
            self._calls[caller] = {}
            for call in caller.declarations("module"):
                if callee := self.callee(call)[0]:
                    self._calls[caller].setdefault(callee, []).append(call)
        return self._calls[caller]

    def tree(self, root: Module) -> Iterator[Module]:
        """A module and all that it calls, however indirectly."""
        seen = {root}
        waiting = [root]
        while waiting:
            module = waiting.pop()
            yield module
            fresh = [callee for callee in self.made_by(module) if callee not in seen]
            seen.update(fresh)
            waiting += fresh
