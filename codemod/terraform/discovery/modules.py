"""The modules that the walk found, those that they call, and the graph between them."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from codemod.syntax import Document
from codemod.terraform.discovery import probes
from codemod.terraform.discovery.keywords import Keywords
from codemod.terraform.discovery.names import LOCK_FILE, is_override, module_files
from codemod.terraform.discovery.tree import Folder, Tree


@dataclass(slots=True, eq=False)
class ModuleSketch:
    """What one pass over a module's bytes shows."""

    folder: Folder
    files: tuple[Path, ...]
    size: int = 0
    keywords: frozenset[str] = frozenset()
    has_provider: bool = False
    has_backend: bool = False
    callees: list["ModuleSketch"] = field(default_factory=list)
    callers: list["ModuleSketch"] = field(default_factory=list)

    @property
    def path(self) -> Path:
        return self.folder.path

    @property
    def is_deployed(self) -> bool:
        """Whether it bears the marks of being run by itself."""
        return self.has_backend or LOCK_FILE in self.folder.files


class ModuleGraph:
    def __init__(self, tree: Tree, keywords: Collection[str]) -> None:
        self.modules: dict[Path, ModuleSketch] = {}
        self._tree = tree
        self._keywords = Keywords(keywords)
        self._unlinked: list[tuple[ModuleSketch, list[str]]] = []
        self._variables: dict[ModuleSketch, frozenset[str]] = {}

    def add(self, folder: Folder) -> ModuleSketch | None:
        """Take in the module in a folder, if there is one, and all that it calls."""
        module = self._sketch(folder)
        while self._unlinked:
            caller, sources = self._unlinked.pop()
            targets = filter(None, (self._tree.follow(caller.path, source) for source in sources))
            for callee in dict.fromkeys(map(self._sketch, targets)):
                if callee is not None and callee is not caller:
                    caller.callees.append(callee)
                    callee.callers.append(caller)
        return module

    def variables(self, module: ModuleSketch) -> frozenset[str]:
        if module not in self._variables:
            names = map(probes.variable_names, self._declaring_files(module))
            self._variables[module] = frozenset().union(*names)
        return self._variables[module]

    def required(self, module: ModuleSketch, among: frozenset[str]) -> frozenset[str]:
        """Those of the names that are variables without a default."""
        among &= self.variables(module)
        if not among:
            return among
        for document in self._declaring_files(module):
            among -= probes.defaulted_variables(document, among)
        return among

    def _declaring_files(self, module: ModuleSketch) -> Iterator[Document]:
        for file in module.files:
            if b"variable" in (data := probes.as_utf8(self._tree.read(file) or b"")):
                yield Document(file, data)

    def _sketch(self, folder: Folder) -> ModuleSketch | None:
        if folder.path in self.modules:
            return self.modules[folder.path]
        if not (names := module_files(folder.files)):
            return None
        module = self.modules[folder.path] = ModuleSketch(folder, tuple(folder.path / name for name in names))
        calls: list[tuple[str, str]] = []
        texts = [probes.as_utf8(self._tree.read(file) or b"") for file in module.files]
        module.keywords = self._keywords.found_in(b"\n".join(texts))
        for file, data in zip(module.files, texts, strict=True):
            self._take_marks(module, file, data)
            if calls and is_override(file.name):
                replacing = probes.module_sources(Document(file, data))
                replaced = {name for name, _ in replacing if name}
                calls = [call for call in calls if call[0] not in replaced] + replacing
            else:
                calls += probes.local_calls(file, data)
        self._unlinked.append((module, [source for _, source in calls if probes.is_local(source)]))
        return module

    def _take_marks(self, module: ModuleSketch, file: Path, data: bytes) -> None:
        module.size += len(data)
        module.has_provider = module.has_provider or probes.has_provider(file, data)
        module.has_backend = module.has_backend or probes.has_backend(file, data)


def reach(starts: Iterable[ModuleSketch], *, upward: bool = False) -> set[ModuleSketch]:
    """The modules and all that they call, or with `upward` all that call them."""
    pending = list(starts)
    reached = set(pending)
    while pending:
        module = pending.pop()
        fresh = [other for other in (module.callers if upward else module.callees) if other not in reached]
        reached.update(fresh)
        pending += fresh
    return reached


def cycle_entries(modules: Mapping[Path, ModuleSketch], roots: Iterable[ModuleSketch]) -> list[ModuleSketch]:
    """One module of each cycle of calls that no root leads to."""
    reached = reach(roots)
    entries = []
    for module in sorted((m for m in modules.values() if m not in reached), key=lambda m: m.path):
        if module not in reached and reach([module], upward=True) <= (below := reach([module])):
            entries.append(module)
            reached |= below
    return entries
