"""The var-files that the user names, on the command line or in the settings."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from codemod.discovery.modules import ModuleGraph, ModuleSketch, reach
from codemod.discovery.runs import ConfigPlanner
from codemod.discovery.selection import Selection
from codemod.discovery.tree import Problem, Tree
from codemod.discovery.var_files import Combination, VarFileKeys
from codemod.syntax import Document, ParseError
from codemod.terraform.config.project import RootConfig

_Configs = dict[ModuleSketch, list[RootConfig]]


class NamedVarFiles:
    def __init__(self, tree: Tree, graph: ModuleGraph, keys: VarFileKeys, selection: Selection) -> None:
        self.errors: list[Problem] = []
        self._tree = tree
        self._graph = graph
        self._keys = keys
        self._selection = selection

    def configured(
        self, root_var_files: Mapping[Path, Sequence[Sequence[Path]]]
    ) -> dict[ModuleSketch, list[Combination]]:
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
        # A file that is missing from this checkout matters only to the roots that are to be judged.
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
        given: dict[ModuleSketch, list[Path]] = {}
        for file in files:
            takers = self._takers(file, roots) or self._takers(file, callers)
            for root in takers:
                given.setdefault(root, []).append(file)
            if not takers and self._keys[file]:
                self.errors.append(Problem(file, "sets no variable that a root under PATH declares"))
        return configs | {
            root: planner.choose(root, configs[root], tuple(files)) for root, files in given.items()
        }

    def _takers(self, file: Path, roots: list[ModuleSketch]) -> list[ModuleSketch]:
        return [root for root in roots if not self._keys[file].isdisjoint(self._graph.variables(root))]

    def _concerned(self) -> set[ModuleSketch]:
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
