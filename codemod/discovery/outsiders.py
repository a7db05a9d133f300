"""A module's users outside its project: tests, other roots, and calls that are not followed."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from codemod.discovery.module_graph import STATE_READERS, ModuleGraph, ModuleSummary, reach
from codemod.discovery.output_reads import Read, probable_reads, reads
from codemod.discovery.tree import Folder, Problem, Tree, relative_name
from codemod.discovery.unseen_calls import ComputedSources, Constants, UnseenCall, open_module
from codemod.discovery.var_files import VarFileKeys
from codemod.syntax import Block, Expression, Object, Site
from codemod.terraform.config.declarations import Declaration
from codemod.terraform.config.paths import ANY_TEXT, TEST_SUFFIXES, as_file_name, fits
from codemod.terraform.config.project import Project, RootConfig, StateRead

_TESTED_SOURCE = rb'\bsource"?\s*[=:]\s*"(\.[^"\n]*)"'

_STATE_READ = rf"data\.({'|'.join(STATE_READERS)})\.([\w-]+)"
_HOLDERS = ("outputs", "values", "nonsensitive_values")
# The settings of a backend that tell one state from another.
_NAMING = ("key", "path", "prefix", "name")


class Outsiders:
    def __init__(self, tree: Tree, graph: ModuleGraph, walked: Sequence[Folder]) -> None:
        self.lent_var_files: Mapping[Path, Path] = {}
        self._tree = tree
        self._graph = graph
        self._walked = walked
        self._tests: dict[Path, dict[Path, None]] = defaultdict(dict)
        self._readers: dict[Path, dict[str, str]] = defaultdict(dict)
        self._input_readers: dict[Path, dict[str, str]] = defaultdict(dict)
        self._state_reads: dict[str, list[StateRead]] = {}
        self._named_states: set[Path] = set()
        self._unseen: dict[Path, list[RootConfig]] = defaultdict(list)
        self._callees: list[tuple[UnseenCall, list[ModuleSummary]]] = []

    def find_calls(
        self, keys: VarFileKeys, units: Sequence[RootConfig], unfollowed: Iterable[UnseenCall]
    ) -> None:
        """It adds to the graph, so it comes before the roots are chosen."""
        calls = list(unfollowed)
        if self._graph.computing:
            calls += ComputedSources(self._tree, self._graph, keys, self._walked, units).follow()
        run_by_units = {config.root for config in units}
        for call in calls:
            callees = call.callees(self._tree, self._graph, run_by_units)
            self._callees.append((call, callees))
            self.add_reads([module.path for module in callees], call.reads)
            label = f"the call at {self._place(call.file, call.line)}"
            for module in callees:
                config = RootConfig(module.path, unseen_inputs=True, label=label, selected=False)
                self._unseen[module.path].append(replace(config, may_set=call.inputs, doubt=call.why))
                module.names_set_elsewhere |= call.words

    def find_readers(self, roots: Collection[ModuleSummary]) -> None:
        for folder in self._walked:
            for name in sorted(_named(folder, TEST_SUFFIXES)):
                for module in self._run_by(folder.path / name):
                    self._tests[module][folder.path / name] = None
        if readers := [module for module in self._graph.modules.values() if module.reads_state]:
            states = RemoteStates(self._tree, roots)
            for reader in sorted(readers, key=lambda module: module.path.parts):
                for name, owners, found in states.read_by(reader):
                    self.add_reads(owners, found)
                    for read in found if name else ():
                        entry = StateRead(name, reader.path, self._place(read.file, read.line))
                        self._state_reads.setdefault(read.output, []).append(entry)
            if self._state_reads:
                self._named_states = {root.path for root in roots if states.name_of(root)}

    def add_reads(self, roots: Iterable[Path], found: Sequence[Read], *, of_inputs: bool = False) -> None:
        """Inputs are those of units, and go by the units' folders."""
        places = {read.output: self._place(read.file, read.line) for read in reversed(found)}
        for root in roots if places else ():
            (self._input_readers if of_inputs else self._readers)[root].update(places)

    def into(self, project: Project) -> Project:
        is_read = self._readers or self._input_readers or self._named_states
        if not (self._tests or is_read or self._unseen or self.lent_var_files):
            return project
        own, top = project.modules, self._walked[0].path
        lent = (
            file for config in project.configs for file in config.input_files if file in self.lent_var_files
        )
        units = (each.unit for each in project.configs if each.unit and each.unit in self._input_readers)
        return replace(
            project,
            lent_var_files={file: relative_name(self.lent_var_files[file], top) for file in lent},
            tests={path: tuple(self._tests[path]) for path in own if path in self._tests},
            output_readers={path: self._readers[path] for path in own if path in self._readers},
            state_reads={path: self._state_reads for path in own if path in self._named_states},
            input_readers={unit: self._input_readers[unit] for unit in units},
            unseen_configs={path: tuple(self._unseen[path]) for path in own if path in self._unseen},
        )

    def notes(self, in_scope: frozenset[Path], noted: Collection[Path]) -> Iterator[Problem]:
        """The calls that may lead to code under PATH, but for those in files that are `noted` already."""
        for call, callees in self._callees:
            if call.file not in noted and any(not in_scope.isdisjoint(m.files) for m in reach(callees)):
                first = min(relative_name(module.path, self._walked[0].path) for module in callees)
                more = f" and {len(callees) - 1} more" if callees[1:] else ""
                yield Problem(
                    call.file,
                    f"has a call at line {call.line} that is not followed, as {call.why}. It is taken to "
                    f"call {first}{more}, with unknown inputs",
                )

    def _run_by(self, test: Path) -> Iterator[Path]:
        """`-test-directory` may name any folder below a module, and a test's folder may hold a helper."""
        modules = self._graph.modules
        above = (folder for folder in self._tree.ancestry(test.parent.parent) if folder in modules)
        is_beside = test.parent in modules
        homes = [test.parent] if is_beside else []
        if not is_beside or test.parent.name in ("test", "tests"):
            homes += filter(None, [next(above, None)])
        yield from homes
        for source in re.findall(_TESTED_SOURCE, self._tree.read(test) or b""):
            for home in homes or [test.parent, test.parent.parent]:
                if folder := self._tree.follow(home, as_file_name(source.decode("utf-8", "surrogateescape"))):
                    yield folder.path

    def _place(self, file: Path, line: int) -> str:
        return f"{relative_name(file, self._walked[0].path)}:{line}"


def _named(folder: Folder, suffixes: tuple[str, ...]) -> list[str]:
    return [name for name in folder.other_files if name.endswith(suffixes)]


class RemoteStates:
    def __init__(self, tree: Tree, roots: Collection[ModuleSummary]) -> None:
        self._tree = tree
        self._roots = roots
        self.name_of = cache(self._read_state_name)

    def read_by(self, reader: ModuleSummary) -> Iterator[tuple[str, list[Path], list[Read]]]:
        """For each remote state: its key if that picks the roots, the roots that it may be, and the reads."""
        module = open_module(self._tree, reader)
        if not module.check():
            found = [read for document in module.documents for read in probable_reads(document)]
            yield "", self._owners(reader, ANY_TEXT), found
        # Each environment is likely to name its own state, whatever the defaults say.
        constants = Constants(module, is_set=lambda _: True)
        for block in module.declarations("data"):
            if block.type in STATE_READERS:
                site = _naming_setting(block)
                found = list(reads(module.documents, f"{block.type}.{block.name}", _HOLDERS))
                is_local = block.constant("backend") == "local"
                name = constants.text(site) if site else ANY_TEXT
                yield "" if is_local else name, self._owners(reader, name, is_local), found
        # It may be declared in a `check` block, or in a file that Terragrunt generates.
        named = {each for document in module.documents for each in re.findall(_STATE_READ, document.text)}
        for type_, name in sorted(named):
            if not module.declaration("data", type_, name):
                found = list(reads(module.documents, f"{type_}.{name}", _HOLDERS))
                yield "", self._owners(reader, ANY_TEXT), found

    def _owners(self, reader: ModuleSummary, name: str, is_local: bool = False) -> list[Path]:
        if is_local and ANY_TEXT not in name:
            # A relative path starts at the root, which a called module does not know.
            folder = None if reader.callers else self._tree.follow(reader.path, posixpath.dirname(name))
            if owners := [r.path for r in self._roots if r.folder is folder and not r.has_backend]:
                return owners
        others = [(root.path, self.name_of(root)) for root in self._roots if root is not reader]
        if is_local:
            return [path for path, _ in others]
        # A workspace adds its name to that of the state.
        named = [path for path, own in others if own and (fits(name, own) or own in name)]
        if any(own == name for _, own in others):
            return named
        return named + [path for path, own in others if not own]

    def _read_state_name(self, root: ModuleSummary) -> str | None:
        """None if the code leaves it to `init`."""
        module = open_module(self._tree, root, root.backend_files)
        settings = [each.site.node.body for each in module.declarations("terraform")]
        backends = [
            block for body in settings for kind in ("backend", "cloud") for block in body.blocks(kind)
        ]
        blocks: list[Block] = [*backends, *(each for b in backends for each in b.body.blocks("workspaces"))]
        found = [each.value for block in blocks for name in _NAMING if (each := block.body.attribute(name))]
        name = getattr(found[0], "literal", None) if len(found) == 1 else None
        return name if name and open_module(self._tree, root).check() else None


def _naming_setting(block: Declaration) -> Site[Expression] | None:
    if block.type == "tfe_outputs":
        return block.expression("workspace")
    config = block.expression("config")
    return _entry(config) if config else None


def _entry(site: Site[Expression]) -> Site[Expression] | None:
    for item in site.node.items if isinstance(site.node, Object) else ():
        if item.name in _NAMING:
            return site.at(item.value)
        if item.name == "workspaces":
            return _entry(site.at(item.value))
    return None
