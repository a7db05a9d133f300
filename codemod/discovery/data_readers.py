"""Which modules may read which data files, by the paths that their text shows."""

import os
import posixpath
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property
from itertools import takewhile
from pathlib import Path

from codemod.discovery.module_graph import ModuleGraph, ModuleSummary, reach
from codemod.discovery.terragrunt import Units
from codemod.discovery.tree import Tree, is_within, relative_name
from codemod.discovery.unseen_calls import Constants, open_module
from codemod.discovery.walk import Selection
from codemod.iteration import grouped
from codemod.syntax import Call, Document, walk
from codemod.terraform.config.data_files import LANGUAGES
from codemod.terraform.config.modules import Module
from codemod.terraform.config.paths import ANY_TEXT, as_file_name, fits, real_path, source_path
from codemod.terraform.config.project import Project, RootConfig
from codemod.terraform.config.references import DECODERS, FILE_FUNCTIONS, FILE_READS, Reference
from codemod.terraform.eval.values import Value

# A name such as "${var.env}.yaml" or "%s.json".
_COMPUTED_NAME = rb"(?:\}|%[sv])[\w.-]*\.(?:ya?ml|json)\b"
_WRITTEN_NAME = rb'["/]([^"/\n]*\.(?:ya?ml|json))"'
_SUFFIX = rb"\.(?:ya?ml|json)"


class DataReaders:
    """Only the modules that decode YAML or JSON are parsed, and those that may share a file with them.

    With `every_read` it is all that read a file.
    """

    def __init__(
        self,
        tree: Tree,
        graph: ModuleGraph,
        selection: Selection,
        configs: Mapping[ModuleSummary, Sequence[RootConfig]],
        units: Units | None,
        every_read: bool,
    ) -> None:
        self._tree = tree
        self._selection = selection
        self._configs = configs
        self._repository = cache(tree.repository)
        self._naming = cache(self._read_names)
        self._data_file = cache(self._real_data_file)
        self._matching = cache(self._find)
        self._patterns: dict[Path, set[str]] = {}
        # The files that do not parse, or that are Terragrunt's.
        self._unfollowed: list[Document] = []
        self._read_by_units: dict[Path, set[Path]] = {}
        self._strangers: dict[Path, str] = {}
        self.readers: dict[Path, list[ModuleSummary]] = defaultdict(list)
        modules = [module for module in graph.modules.values() if module.may_read_files]
        files = {file for module in modules if module.decodes for file in self._decoded_by(module)}
        if units and (files or every_read or units.may_share_inputs):
            self._read_by_units, documents = units.files_read()
            self._unfollowed += (document for document in documents if b"decode" in document.data)
        self._unit_reading = {
            file: self._name(unit) for unit, read in self._read_by_units.items() for file in read - {unit}
        }
        names = {os.fsencode(file.name) for file in files}
        for module in modules if files or every_read else ():
            if not module.decodes and (every_read or any(_may_name(d, names) for d in self._texts(module))):
                self._take(module)
        for folder, patterns in self._patterns.items():
            for file in (
                {file for each in patterns for file in self._among(files, each, graph.modules[folder])}
                if files
                else ()
            ):
                self.readers[file].append(graph.modules[folder])
        self._by_folder = grouped((self.readers[file][0].path, file) for file in sorted(self.readers))

    def into(self, project: Project) -> Project:
        if not self._patterns and not self._read_by_units:
            return project
        files = [file for folder in project.modules for file in self._by_folder.get(folder, ())]
        loaded = {project.links.get(file, file) for file in project.files()} if files else set()
        editable = {file for file in files if file not in loaded and self._selection.may_edit(file)}
        patterns = {each: tuple(self._patterns[each]) for each in project.modules if each in self._patterns}
        for unit in (config.terragrunt[0] for config in project.configs if config.terragrunt):
            patterns[unit] = tuple(map(str, self._read_by_units.get(unit, ())))
        unseen = dict(self._unseen_readers(files))
        unseen |= {unit: reader for unit in patterns if (reader := self._unit_reading.get(unit))}
        return replace(
            project,
            editable=project.editable | editable,
            data_files={file: tuple(module.path for module in self.readers[file]) for file in files},
            shared_data=frozenset(loaded.intersection(files)),
            unseen_data_readers=unseen,
            read_patterns=patterns,
        )

    def _unseen_readers(self, files: Iterable[Path]) -> Iterator[tuple[Path, str]]:
        for file in files:
            readers = (
                each.path for each in self._unfollowed if _may_name(each.data, [os.fsencode(file.name)])
            )
            known = self._unit_reading.get(file) or self._strangers.get(file)
            if reader := known or next(map(self._name, readers), None):
                yield file, reader

    def _name(self, file: Path) -> str:
        return relative_name(file, self._selection.top_of(file) or file.parent)

    def _texts(self, module: ModuleSummary) -> Iterator[bytes]:
        return (self._tree.read(file) or b"" for file in module.files)

    def _decoded_by(self, module: ModuleSummary) -> Iterator[Path]:
        """A path with an unknown start fits any file, so only those count that its callers may name."""
        for pattern in self._take(module):
            if not pattern.startswith(ANY_TEXT):
                yield from self._matching(pattern)
                continue
            if may_name := self._naming(module):
                named = filter(may_name, self._matching(pattern))
                yield from (file for file in named if self._shares_a_repository(module.path, file))

    def _read_names(self, module: ModuleSummary) -> Callable[[Path], bool] | None:
        """Whether the module, its callers or their inputs may name a file. None if they name none."""
        callers = reach([module], upward=True)
        configs = (config for each in callers for config in self._configs.get(each, ()))
        inputs = {file for config in configs for file in config.input_files}
        code = [text for each in callers for text in self._texts(each)]
        homes = [each.path for each in callers] if any(map(_computes_a_name, code)) else []
        texts = filter(_has_suffix, [*code, *(self._tree.read(file) or b"" for file in inputs)])
        names = {os.fsdecode(name) for text in texts for name in re.findall(_WRITTEN_NAME, text)}
        if not names and not homes:
            return None
        return lambda file: file.name in names or any(is_within(file, home) for home in homes)

    def _among(self, files: set[Path], pattern: str, reader: ModuleSummary) -> Iterable[Path]:
        if not pattern.startswith(ANY_TEXT):
            return files.intersection(self._matching(pattern))
        fitting = [f for f in files if fits(pattern, str(f)) and self._shares_a_repository(reader.path, f)]
        if not fitting or self._repository(reader.path):
            return fitting
        # Outside git nothing bounds the path, and it would join all that lies side by side into one project.
        # So where it does not name the file, it counts as a reader that cannot be seen.
        may_name = self._naming(reader)
        named = set(filter(may_name, fitting)) if may_name else set()
        for file in set(fitting) - named:
            self._strangers.setdefault(file, self._name(reader.path))
        return named

    def _shares_a_repository(self, reader: Path, file: Path) -> bool:
        ours, theirs = self._repository(reader), self._repository(file.parent)
        return ours is None or theirs is None or is_within(ours, theirs) or is_within(theirs, ours)

    def _take(self, summary: ModuleSummary) -> set[str]:
        """Notes the patterns of all that a module reads, and gives those of `file` and `fileset`."""
        module = open_module(self._tree, summary)
        if not module.check():
            self._unfollowed += module.documents
        callers = reach([summary], upward=True)
        homes = {each.path for each in callers if each in self._configs or not each.callers}
        units = {config.unit for each in callers for config in self._configs.get(each, ()) if config.unit}
        patterns, of_file = self._patterns.setdefault(summary.path, set()), set()
        for function, text in _paths(module, summary.decodes):
            found = {_pattern(home, text, summary.decodes) for home in homes | units}
            # Terragrunt copies a unit's files over those of its module.
            found |= {_pattern(unit, text.replace(str(summary.path), str(unit)), False) for unit in units}
            patterns |= found
            of_file |= found if function in ("file", "fileset") else set()
        return of_file

    def _find(self, pattern: str) -> Iterable[Path]:
        """The YAML and JSON files, by their real paths."""
        names = self._fitting(pattern) if ANY_TEXT in pattern else [pattern]
        return list(filter(None, map(self._data_file, names)))

    def _fitting(self, pattern: str) -> Iterator[str]:
        start, names = pattern.partition(ANY_TEXT)[0], self._data_names
        below = takewhile(lambda name: name.startswith(start), names[bisect_left(names, start) :])
        return (name for name in below if fits(pattern, name))

    @cached_property
    def _data_names(self) -> list[str]:
        walked = self._selection.walked()
        return sorted(f"{folder.path}{os.sep}{name}" for folder in walked for name in folder.data_files)

    def _real_data_file(self, name: str) -> Path | None:
        file = real_path(name)
        is_inside = self._selection.top_of(file) and self._tree.admits(file) and ".git" not in file.parts
        return file if file.suffix in LANGUAGES and is_inside and os.path.isfile(file) else None  # noqa: PTH113


def _may_name(data: bytes, names: Iterable[bytes]) -> bool:
    return any(name in data for name in names) or _computes_a_name(data)


def _computes_a_name(data: bytes) -> bool:
    return b"fileset" in data or (_has_suffix(data) and re.search(_COMPUTED_NAME, data) is not None)


def _has_suffix(data: bytes) -> bool:
    """The patterns for whole names have no fixed start, and take ten times as long."""
    return re.search(_SUFFIX, data) is not None


class _Paths(Constants):
    """Relative paths start at a root module."""

    def _read(self, kind: str, name: str) -> Value:
        if kind == "path":
            return Value(f"{self._module.folder}/." if name == "module" else ".")
        return super()._read(kind, name)

    def call_function(self, function: str, arguments: Sequence[Value]) -> Value | None:
        return arguments[0] if function == "abspath" and arguments else None


def _paths(module: Module, decodes: bool) -> Iterator[tuple[str, str]]:
    """Each function that reads a file, with its path. One that is all unknown counts if it may be decoded."""
    constants = _Paths(module, is_set=lambda _: True)
    for holder, references in module.references(FILE_READS).items():
        for reference in references:
            is_decoded = decodes and (holder.kind == "locals" or _is_decoded(reference))
            for call in walk(reference.node):
                if isinstance(call, Call) and call.arguments and _name(call) in FILE_FUNCTIONS:
                    text = as_file_name(constants.text(reference.site.at(call.arguments[0])))
                    if is_decoded or text != ANY_TEXT:
                        yield _name(call), f"{text}/{ANY_TEXT}" if _name(call) == "fileset" else text


def _name(call: Call) -> str:
    return call.name.removeprefix("core::")


def _is_decoded(reference: Reference) -> bool:
    return isinstance(reference.node, Call) and _name(reference.node) in DECODERS


def _pattern(home: Path, text: str, may_climb: bool) -> str:
    """An absolute path. The unknown part may climb, if it is whole steps and follows no folder's name."""
    if ANY_TEXT not in text:
        return str(real_path(source_path(home, text)))
    folder, stem = posixpath.split(text.partition(ANY_TEXT)[0])
    tail = text.rpartition(ANY_TEXT)[2]
    is_whole = not stem and text.partition(ANY_TEXT)[2][:1] in ("", "/")
    is_free = is_whole and not posixpath.basename(folder).strip(".") and (may_climb or not folder)
    ending = "/" + posixpath.basename(tail) if "/." in tail or "//" in tail else tail
    start = "" if is_free or ".." in tail else f"{real_path(source_path(home, folder))}{os.sep}{stem}"
    return start + ANY_TEXT + ending.replace("/", os.sep)
