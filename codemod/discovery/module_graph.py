"""The modules that the walk found, those that they call, and the graph between them."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from codemod.discovery import probes
from codemod.discovery.probes import Keywords
from codemod.discovery.tree import Folder, Tree
from codemod.syntax import Document
from codemod.terraform.config.paths import (
    LOCK_FILE,
    as_file_name,
    auto_var_files,
    installed_path,
    is_local,
    is_override,
    module_files,
    real_path,
)
from codemod.terraform.config.references import DECODERS

STATE_READERS = ("terraform_remote_state", "tfe_outputs")
# A probe is spent only on a file that holds its word.
_CLUES = frozenset({"backend", "cloud", "module", "provider", "variable", "file", *DECODERS, *STATE_READERS})


@dataclass(eq=False, repr=False, slots=True)
class ModuleSummary:
    """What one pass over a module's bytes shows, and what it is then found to be joined to."""

    folder: Folder
    files: tuple[Path, ...]
    # The var-files that load by themselves, weakest first.
    auto_var_files: tuple[Path, ...]
    size: int = 0
    keywords: frozenset[str] = frozenset()
    has_provider: bool = False
    reads_state: bool = False
    may_read_files: bool = False
    decodes: bool = False
    computes_a_source: bool = False
    # The computed sources that the files decide, by the name of the call.
    sources: dict[str, str] = field(default_factory=dict)
    names_set_elsewhere: frozenset[str] = frozenset()
    # The files that may declare a variable.
    declaring_files: list[Path] = field(default_factory=list)
    # The files that may set a backend.
    backend_files: list[Path] = field(default_factory=list)
    # The files that may call a module.
    calling_files: list[Path] = field(default_factory=list)
    # The other var-files that are written for it.
    var_files: list[Path] = field(default_factory=list)
    # They fit a neighbour better, but may be passed to this module too.
    possible_var_files: list[Path] = field(default_factory=list)
    callees: list["ModuleSummary"] = field(default_factory=list)
    # Where its local sources lead that hold no module.
    missing_callees: tuple[Path, ...] = ()
    # The other modules that call it.
    callers: list["ModuleSummary"] = field(default_factory=list)

    @property
    def path(self) -> Path:
        return self.folder.path

    @property
    def has_backend(self) -> bool:
        return bool(self.backend_files)

    @property
    def is_deployed(self) -> bool:
        """Whether it bears the marks of being run by itself."""
        return self.has_backend or LOCK_FILE in self.folder.files


class ModuleGraph:
    def __init__(self, tree: Tree, keywords: Iterable[str]) -> None:
        self.modules: dict[Path, ModuleSummary] = {}
        # Those that may have a call with a computed source.
        self.computing: list[ModuleSummary] = []
        self.tree = tree
        self.sought = frozenset(keywords)
        self._keywords = Keywords(self.sought | _CLUES)
        self._unlinked: list[tuple[ModuleSummary, list[str]]] = []
        self._variables: dict[ModuleSummary, frozenset[str]] = {}

    def add(self, folder: Folder) -> ModuleSummary | None:
        """Take in the module in a folder, if there is one, and all that it calls."""
        module = self._summarise(folder)
        while self._unlinked:
            caller, sources = self._unlinked.pop()
            own = (source for source in sources if not installed_path(source))
            for callee in filter(None, dict.fromkeys(self._callee(caller, source) for source in own)):
                if caller.sources and callee in caller.callees:
                    continue
                caller.callees.append(callee)
                if callee is not caller:
                    callee.callers.append(caller)
        return module

    def _callee(self, caller: ModuleSummary, source: str) -> ModuleSummary | None:
        target = self.tree.follow(caller.path, source)
        callee = self._summarise(target) if target else None
        if callee is None and "\0" not in source:
            caller.missing_callees += (real_path(caller.path / source),)
        return callee

    def add_empty(self, folder: Folder) -> ModuleSummary:
        """Stands for the folder of a unit whose code is remote."""
        return self.modules.setdefault(folder.path, ModuleSummary(folder, (), ()))

    def link(self, caller: ModuleSummary, call: str, source: str) -> None:
        """Take in a call whose source has been worked out."""
        caller.sources[call] = source
        self._unlinked.append((caller, [as_file_name(source)]))
        self.add(caller.folder)

    def variables(self, module: ModuleSummary) -> frozenset[str]:
        if module not in self._variables:
            names = map(probes.variable_names, self._declaring_files(module))
            self._variables[module] = frozenset().union(*names)
        return self._variables[module]

    def required(self, module: ModuleSummary, among: frozenset[str]) -> frozenset[str]:
        """Those of the names that are variables without a default."""
        among &= self.variables(module)
        if not among:
            return among
        for document in self._declaring_files(module):
            among -= probes.defaulted_variables(document, among)
        return among

    def _declaring_files(self, module: ModuleSummary) -> Iterator[Document]:
        for file in module.declaring_files:
            data = self.tree.read(file) or b""
            yield Document(file, probes.as_utf8(data))

    def _summarise(self, folder: Folder) -> ModuleSummary | None:
        if module := self.modules.get(folder.path):
            return module
        if not (names := module_files(folder.files)):
            return None
        files = tuple(folder.path / name for name in names)
        automatic = tuple(folder.path / name for name in auto_var_files(folder.var_files))
        module = self.modules[folder.path] = ModuleSummary(folder, files, automatic)
        self._take_marks(module, [probes.as_utf8(self.tree.read(file) or b"") for file in files])
        return module

    def _take_marks(self, module: ModuleSummary, texts: list[bytes]) -> None:
        found: list[str] = []
        calls: list[probes.NamedSource] = []
        for file, data in zip(module.files, texts, strict=True):
            words = self._keywords.found_in(data)
            found += words
            if "variable" in words:
                module.declaring_files.append(file)
            if "module" in words and probes.may_call_a_module(data):
                module.calling_files.append(file)
            if "provider" in words and not module.has_provider:
                module.has_provider = probes.has_provider(file, data)
            if ("backend" in words or "cloud" in words) and probes.has_backend(file, data):
                module.backend_files.append(file)
            if "module" in words and not module.computes_a_source and probes.may_compute_a_source(data):
                module.computes_a_source = True
                self.computing.append(module)
            if "file" in words and not module.may_read_files:
                module.may_read_files = probes.may_read_a_file(data)
            if calls and is_override(file.name):
                calls = _overridden(calls, probes.module_sources(Document(file, data)))
            elif "module" in words:
                calls += probes.local_calls(file, data)
        module.reads_state = any(word in found for word in STATE_READERS)
        module.decodes = not DECODERS.isdisjoint(found)
        module.size = sum(map(len, texts))
        module.keywords = self.sought.intersection(found)
        if sources := [as_file_name(source) for _, source in calls if is_local(source)]:
            self._unlinked.append((module, sources))


def _overridden(
    calls: list[probes.NamedSource], replacing: list[probes.NamedSource]
) -> list[probes.NamedSource]:
    replaced = {name for name, _ in replacing if name}
    return [call for call in calls if call[0] not in replaced] + replacing


def reach(starts: Iterable[ModuleSummary], *, upward: bool = False) -> set[ModuleSummary]:
    """The modules and all that they call, or with `upward` all that call them."""
    pending = list(starts)
    reached = set(pending)
    while pending:
        module = pending.pop()
        fresh = [other for other in (module.callers if upward else module.callees) if other not in reached]
        reached.update(fresh)
        pending += fresh
    return reached


def cycle_entries(
    modules: Mapping[Path, ModuleSummary], roots: Iterable[ModuleSummary]
) -> list[ModuleSummary]:
    """One module of each cycle of calls that no root leads to."""
    reached = reach(roots)
    entries = []
    for module in sorted((m for m in modules.values() if m not in reached), key=lambda m: m.path):
        if module not in reached and reach([module], upward=True) <= (below := reach([module])):
            entries.append(module)
            reached |= below
    return entries
