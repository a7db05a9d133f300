"""Guesses which roots each var-file is written for."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from codemod.terraform.discovery import probes
from codemod.terraform.discovery.modules import ModuleGraph, ModuleSketch
from codemod.terraform.discovery.names import VAR_SUFFIXES, auto_var_files, is_example, words
from codemod.terraform.discovery.tree import Folder, Tree, steps_from

# How many folders may lie between a var-file or a root and the folder that holds them both.
_NEARBY = 4
_BACKEND_KEYS = frozenset(
    """access_key acl address assume_role bucket client_id client_secret container_name credentials
    dynamodb_table encrypt endpoint environment hostname impersonate_service_account key kms_key_id
    organization path prefix profile region resource_group_name role_arn sas_token secret_key snapshot
    storage_account_name subscription_id tenant_id token use_azuread_auth use_cli use_lockfile use_msi
    use_oidc workspace_key_prefix workspaces""".split()  # noqa: SIM905
)
_BACKEND_WORDS = frozenset({"backend", "backends", "state", "tfstate"})


class VarFileKeys(dict[Path, frozenset[str]]):
    """The names that each var-file sets, read when first asked for."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree

    def __missing__(self, file: Path) -> frozenset[str]:
        self[file] = probes.var_file_keys(file, probes.as_utf8(self._tree.read(file) or b""))
        return self[file]

    def of(self, files: Iterable[Path]) -> frozenset[str]:
        return frozenset().union(*(self[file] for file in files))


@dataclass(slots=True)
class Claims:
    """The var-files of one module, beside those that load by themselves."""

    owned: list[Path] = field(default_factory=list)
    # They fit a neighbour better, but may be passed to this module too.
    possible: list[Path] = field(default_factory=list)


class _Index(NamedTuple):
    """The roots below a folder, by the variables that they declare and by the words of their paths."""

    by_variable: dict[str, list[ModuleSketch]]
    by_word: dict[str, list[ModuleSketch]]


class Ownership:
    def __init__(self, graph: ModuleGraph, keys: VarFileKeys, walked: Mapping[Path, Folder]) -> None:
        self.claims: dict[ModuleSketch, Claims] = defaultdict(Claims)
        self._graph = graph
        self._keys = keys
        self._walked = walked
        self._roots_below: dict[Path, list[ModuleSketch]] = defaultdict(list)
        self._indexes: dict[Path, _Index] = {}
        self._fits: dict[tuple[frozenset[str], Path, bool], dict[ModuleSketch, int]] = {}

    def guess(self, roots: Iterable[ModuleSketch], taken: Collection[Path]) -> None:
        """Share out the var-files that are not `taken`, among `roots` and the modules that hold them."""
        for root in roots:
            for level in self._levels(root.path)[1 : _NEARBY + 1]:
                self._roots_below[level].append(root)
        for path in sorted(path for path, folder in self._walked.items() if _var_files(folder)):
            folder = self._walked[path]
            loaded = auto_var_files(folder.files) if path in self._graph.modules else ()
            levels = self._levels(path)
            files = (path / name for name in sorted(_var_files(folder)) if name not in loaded)
            self._share_out([f for f in files if f not in taken and not self._is_backend_config(f)], levels)

    def drop_linked(self, links: Mapping[Path, Path]) -> None:
        """A file that a root reads through a symlink is not another run of that root."""
        if not links:
            return
        for module, claims in self.claims.items():
            automatic = (module.path / name for name in auto_var_files(module.folder.files))
            targets = {links.get(file) for file in (*automatic, *claims.owned)}
            claims.owned = [file for file in claims.owned if file not in targets]
            claims.possible = [file for file in claims.possible if file not in targets]

    def _levels(self, path: Path) -> list[Path]:
        """The folder and those above it, within its repository."""
        levels: list[Path] = []
        while (folder := self._walked.get(path)) and path not in levels[-1:]:
            levels.append(path)
            path = path if folder.is_repository else path.parent
        return levels

    def _is_backend_config(self, file: Path) -> bool:
        keys = self._keys[file]
        is_named = not _BACKEND_WORDS.isdisjoint(words(file.name) | words(file.parent.name))
        has_address = "key" in keys and not keys.isdisjoint(
            {"container_name", "storage_account_name", "bucket"}
        )
        return keys <= _BACKEND_KEYS and (has_address or (is_named and not self._is_declared(file)))

    def _is_declared(self, file: Path) -> bool:
        """Whether the name only seems to mean a backend, as in a root that creates the state's storage."""
        module = self._graph.modules.get(file.parent)
        return bool(module and self._keys[file] and self._keys[file] <= self._graph.variables(module))

    def _share_out(self, files: list[Path], levels: list[Path]) -> None:
        """An empty file is an environment that keeps every default. It goes where its siblings go."""
        home = next(filter(None, map(self._graph.modules.get, levels)), None)
        owners = {file: self._owners(file, home, levels) for file in files if self._keys[file]}
        usual = {module for found in owners.values() for module in found} if owners or not home else {home}
        for file in files:
            for module in owners.get(file, usual):
                self.claims[module].owned.append(file)

    def _owners(self, file: Path, home: ModuleSketch | None, levels: list[Path]) -> list[ModuleSketch]:
        """`home` is the nearest module that holds the file, and one key is enough for it."""
        keys = self._keys[file]
        at_home = [home] if home and not keys.isdisjoint(self._graph.variables(home)) else []
        if at_home and at_home[0].path == file.parent:
            return at_home
        for distance, level in enumerate(levels):
            if fitting := self._fitting(keys, level, with_neighbours=distance <= _NEARBY):
                return self._best(file, level, fitting)
        return at_home

    def _fitting(self, keys: frozenset[str], level: Path, with_neighbours: bool) -> dict[ModuleSketch, int]:
        """The modules in and below a folder that declare most of the keys, with how many."""
        question = (keys, level, with_neighbours)
        if question not in self._fits:
            counts: Counter[ModuleSketch] = Counter()
            if with_neighbours:
                declarers = self._index(level).by_variable
                counts.update(chain.from_iterable(declarers.get(key, ()) for key in keys))
            if module := self._graph.modules.get(level):
                counts[module] = len(keys & self._graph.variables(module))
            self._fits[question] = {root: count for root, count in counts.items() if 2 * count > len(keys)}
        return self._fits[question]

    def _index(self, level: Path) -> _Index:
        if level not in self._indexes:
            index = self._indexes[level] = _Index(defaultdict(list), defaultdict(list))
            for root in self._roots_below.get(level, ()):
                for name in self._graph.variables(root):
                    index.by_variable[name].append(root)
                for word in words(" ".join(steps_from(level, root.path))):
                    index.by_word[word].append(root)
        return self._indexes[level]

    def _best(self, file: Path, level: Path, fitting: Mapping[ModuleSketch, int]) -> list[ModuleSketch]:
        """Names decide first (environments/aks for components/aks), then the count of keys."""
        steps = [words(step) for step in (*steps_from(level, file.parent), file.name.split(".tfvars")[0])]
        by_word = self._index(level).by_word
        alike = {root for step in steps for word in step for root in by_word.get(word, ()) if root in fitting}
        likeness = {root: _likeness(root.path, level, steps) for root in alike}
        closest = max(likeness.values(), default=0)
        ranks = {
            module: (fitting[module], module.path == level, module.has_provider or module.is_deployed)
            for module in ([root for root in alike if likeness[root] == closest] if closest else fitting)
        }
        best = max(ranks.values())
        winners = [module for module, rank in ranks.items() if rank == best]
        if winners[0].path != level:
            for module in ranks.keys() - winners:
                self.claims[module].possible.append(file)
        return winners


def _var_files(folder: Folder) -> list[str]:
    return [name for name in folder.files if name.endswith(VAR_SUFFIXES) and not is_example(name)]


def _likeness(root: Path, level: Path, steps: list[frozenset[str]]) -> int:
    """How many words of the root's path come again, a whole step at a time, in the var-file's."""
    ours = map(words, steps_from(level, root))
    return sum(len(name) for name in ours if any(name <= step for step in steps))
