"""Guesses which roots each var-file is written for."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from codemod.discovery.modules import ModuleGraph, ModuleSketch
from codemod.discovery.tree import Folder
from codemod.discovery.var_files import VarFileKeys
from codemod.terraform.config.file_names import words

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


class _Index(NamedTuple):
    """The roots below a folder, by the variables that they declare and by the words of their paths."""

    by_variable: dict[str, list[ModuleSketch]]
    by_word: dict[str, list[ModuleSketch]]


class Ownership:
    """A level is a folder that holds a var-file or a root, however deep."""

    def __init__(self, graph: ModuleGraph, keys: VarFileKeys, walked: Iterable[Folder]) -> None:
        self._graph = graph
        self._keys = keys
        self._walked = {folder.path.parts: folder for folder in walked}
        self._modules = {module.folder: module for module in graph.modules.values()}
        self._roots_below: dict[Folder, list[ModuleSketch]] = defaultdict(list)
        self._indexes: dict[Folder, _Index] = {}
        self._fits: dict[tuple[frozenset[str], Folder, bool], dict[ModuleSketch, int]] = {}

    def guess(
        self,
        var_files: Mapping[Folder, Iterable[str]],
        roots: Iterable[ModuleSketch],
        taken: Collection[Path],
    ) -> None:
        """Share out the var-files that are not `taken`, among `roots` and the modules that hold them."""
        for root in roots:
            for level in self._levels(root.folder)[1 : _NEARBY + 1]:
                self._roots_below[level].append(root)
        for folder in sorted(var_files, key=lambda folder: folder.path.parts):
            files = [file for name in var_files[folder] if (file := folder.path / name) not in taken]
            self._share_out(folder, [file for file in files if not self._is_backend_config(folder, file)])

    def drop_linked(self, links: Mapping[Path, Path]) -> None:
        """A file that a root reads through a symlink is not another run of that root."""
        if not links:
            return
        for module in self._modules.values():
            targets = {links.get(file) for file in (*module.auto_var_files, *module.var_files)}
            module.var_files = [file for file in module.var_files if file not in targets]
            module.possible_var_files = [file for file in module.possible_var_files if file not in targets]

    def _levels(self, folder: Folder) -> list[Folder]:
        """The folder and those above it, within its repository."""
        levels: list[Folder] = []
        parts = folder.path.parts
        while level := self._walked.get(parts):
            levels.append(level)
            if level.is_repository:
                break
            parts = parts[:-1]
        return levels

    def _is_backend_config(self, folder: Folder, file: Path) -> bool:
        keys = self._keys[file]
        if not keys <= _BACKEND_KEYS:
            return False
        if "key" in keys and not keys.isdisjoint({"container_name", "storage_account_name", "bucket"}):
            return True
        # The name may only seem to mean a backend, as in a root that creates the state's storage.
        module = self._modules.get(folder)
        is_named = not _BACKEND_WORDS.isdisjoint(words(file.name) | words(folder.path.name))
        return is_named and not (module and keys and keys <= self._graph.variables(module))

    def _share_out(self, folder: Folder, files: list[Path]) -> None:
        """An empty file is an environment that keeps every default. It goes where its siblings go."""
        levels = self._levels(folder)
        home = next(filter(None, map(self._modules.get, levels)), None)
        owners = {file: self._owners(file, home, levels) for file in files if self._keys[file]}
        usual = set().union(*owners.values()) if owners or not home else {home}
        for file in files:
            for module in owners.get(file, usual):
                module.var_files.append(file)

    def _owners(self, file: Path, home: ModuleSketch | None, levels: list[Folder]) -> list[ModuleSketch]:
        """`home` is the nearest module that holds the file, and one key is enough for it."""
        keys = self._keys[file]
        at_home = [home] if home and not keys.isdisjoint(self._graph.variables(home)) else []
        if at_home and at_home[0].folder is levels[0]:
            return at_home
        for distance, level in enumerate(levels):
            if fitting := self._fitting(keys, level, distance <= _NEARBY and level in self._roots_below):
                return list(fitting) if len(fitting) == 1 else self._best(file, level, fitting)
        return at_home

    def _fitting(self, keys: frozenset[str], level: Folder, with_neighbours: bool) -> dict[ModuleSketch, int]:
        """The modules in and below a folder that declare most of the keys, with how many."""
        question = (keys, level, with_neighbours)
        if question not in self._fits:
            counts: dict[ModuleSketch, int] = {}
            if with_neighbours:
                declarers = map(self._index(level).by_variable.get, keys)
                counts = Counter(chain.from_iterable(filter(None, declarers)))
            if module := self._modules.get(level):
                counts[module] = len(keys & self._graph.variables(module))
            self._fits[question] = {root: count for root, count in counts.items() if 2 * count > len(keys)}
        return self._fits[question]

    def _index(self, level: Folder) -> _Index:
        if level not in self._indexes:
            index = self._indexes[level] = _Index(defaultdict(list), defaultdict(list))
            for root in self._roots_below[level]:
                for name in self._graph.variables(root):
                    index.by_variable[name].append(root)
                for word in words(" ".join(_steps(level, root.path))):
                    index.by_word[word].append(root)
        return self._indexes[level]

    def _best(self, file: Path, level: Folder, fitting: Mapping[ModuleSketch, int]) -> list[ModuleSketch]:
        """Names decide first (environments/aks for components/aks), then the count of keys."""
        *folders, name = _steps(level, file)
        steps = [words(step) for step in (*folders, name.split(".tfvars")[0])]
        by_word = self._index(level).by_word
        alike = {root for step in steps for word in step for root in by_word.get(word, ()) if root in fitting}
        likeness = {root: _likeness(_steps(level, root.path), steps) for root in alike}
        closest = max(likeness.values(), default=0)
        ranks = {
            module: (fitting[module], module.folder is level, module.has_provider or module.is_deployed)
            for module in ([root for root in alike if likeness[root] == closest] if closest else fitting)
        }
        best = max(ranks.values())
        winners = [module for module, rank in ranks.items() if rank == best]
        if winners[0].folder is not level:
            for module in ranks.keys() - winners:
                module.possible_var_files.append(file)
        return winners


def _steps(level: Folder, below: Path) -> tuple[str, ...]:
    return below.parts[len(level.path.parts) :]


def _likeness(root_steps: Iterable[str], steps: list[frozenset[str]]) -> int:
    """How many words of the root's path come again, a whole step at a time, in the var-file's."""
    return sum(len(name) for name in map(words, root_steps) if any(name <= step for step in steps))
