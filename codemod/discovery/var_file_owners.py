"""Guesses which roots each var-file is written for, and which others may be given it too."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from codemod.discovery.module_graph import ModuleGraph, ModuleSummary
from codemod.discovery.tree import Folder, Tree, is_within, steps_from
from codemod.discovery.var_files import VarFileKeys
from codemod.terraform.config.paths import ANY_TEXT, SCRIPT_SUFFIXES, fits, source_path, words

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


class _RootIndex(NamedTuple):
    """The roots below a folder, by the variables that they declare and by the words of their paths."""

    by_variable: dict[str, list[ModuleSummary]]
    by_word: dict[str, list[ModuleSummary]]


class Ownership:
    """A level is a folder that holds a var-file or a root, however deep."""

    def __init__(self, graph: ModuleGraph, keys: VarFileKeys, walked: Iterable[Folder]) -> None:
        self._graph = graph
        self._keys = keys
        self._walked = {folder.path.parts: folder for folder in walked}
        self._modules = {module.folder: module for module in graph.modules.values()}
        self._roots_below: dict[Folder, list[ModuleSummary]] = defaultdict(list)
        self._indexes: dict[Folder, _RootIndex] = {}
        self._fits: dict[tuple[frozenset[str], Folder, bool], dict[ModuleSummary, int]] = {}

    def guess(
        self,
        var_files: Mapping[Folder, Sequence[Path]],
        roots: Iterable[ModuleSummary],
        taken: Collection[Path],
    ) -> None:
        """Share out the var-files that are not `taken`, among `roots` and the modules that hold them."""
        for root in roots:
            for level in self._levels(root.folder)[1 : _NEARBY + 1]:
                self._roots_below[level].append(root)
        for folder in sorted(var_files, key=lambda folder: folder.path.parts):
            files = (file for file in var_files[folder] if file not in taken)
            self._share_out(folder, [file for file in files if not self._is_backend_config(folder, file)])

    def drop_linked(self, links: Mapping[Path, Path]) -> None:
        """A file that a root reads through a symlink is not another configuration of that root."""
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

    def _owners(self, file: Path, home: ModuleSummary | None, levels: list[Folder]) -> list[ModuleSummary]:
        """`home` is the nearest module that holds the file, and one key is enough for it."""
        keys = self._keys[file]
        at_home = [home] if home and not keys.isdisjoint(self._graph.variables(home)) else []
        if at_home and at_home[0].folder is levels[0]:
            return at_home
        for distance, level in enumerate(levels):
            if fitting := self._fitting(keys, level, distance <= _NEARBY and level in self._roots_below):
                return list(fitting) if len(fitting) == 1 else self._best(file, level, fitting)
        return at_home

    def _fitting(
        self, keys: frozenset[str], level: Folder, with_neighbours: bool
    ) -> dict[ModuleSummary, int]:
        """The modules in and below a folder that declare most of the keys, with how many."""
        question = (keys, level, with_neighbours)
        if question not in self._fits:
            counts: dict[ModuleSummary, int] = {}
            if with_neighbours:
                declarers = map(self._index(level).by_variable.get, keys)
                counts = Counter(chain.from_iterable(filter(None, declarers)))
            if module := self._modules.get(level):
                counts[module] = len(keys & self._graph.variables(module))
            self._fits[question] = {root: count for root, count in counts.items() if 2 * count > len(keys)}
        return self._fits[question]

    def _index(self, level: Folder) -> _RootIndex:
        if level not in self._indexes:
            index = self._indexes[level] = _RootIndex(defaultdict(list), defaultdict(list))
            for root in self._roots_below[level]:
                for name in self._graph.variables(root):
                    index.by_variable[name].append(root)
                for word in words(" ".join(_steps(level, root.path))):
                    index.by_word[word].append(root)
        return self._indexes[level]

    def _best(self, file: Path, level: Folder, fitting: Mapping[ModuleSummary, int]) -> list[ModuleSummary]:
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


# As `_NEARBY`, for a root that may be given a var-file that is written for another.
_LENDING_DISTANCE = 3
_FEW_OWNERS = 3
_SCRIPT_VARIABLE = r"\$\([^)]*\)|\$?\{\{.*?\}\}|\$\{[^}]*\}|\$[\w*@]+|%\w+%"
_LONGEST_LINE = 2000
_CHANGE_OF_FOLDER = r"""(?:-chdir=|\b(?:cd|pushd) +)["']?([^\s"';&\0]+)"""
_VAR_FILE = r"""(?<![^\s"'=])[^\s"'=]*\.tfvars(?:\.json)?"""

# A folder as the parts of its path, which are much quicker to cut and compare.
_Parts = tuple[str, ...]
# The roots whose var-files set each name.
_Offers = Mapping[str, set[ModuleSummary]]


def lend_var_files(
    graph: ModuleGraph,
    keys: VarFileKeys,
    roots: Sequence[ModuleSummary],
    var_files: Mapping[Folder, Sequence[Path]],
) -> None:
    """Add to the roots' `possible_var_files` and `names_set_elsewhere`."""
    every = list(chain(*var_files.values(), *(module.auto_var_files for module in graph.modules.values())))
    offers, loose = _offers(graph, keys), _loose_names(graph, keys, var_files)
    scripted = {each.path.parts: each for each in graph.tree.folders.values() if each.other_files}
    passing = cache(
        lambda parts: _lines_with_var_files(graph.tree, scripted[parts]) if parts in scripted else []
    )
    for root in roots:
        parts = root.path.parts
        levels = [parts[: len(parts) - up] for up in range(min(_LENDING_DISTANCE + 1, len(parts)))]
        for names in filter(None, map(loose.get, levels)):
            root.names_set_elsewhere = root.names_set_elsewhere | names if root.names_set_elsewhere else names
        borrowed = set(_named_in_scripts(root, levels, every, passing))
        nearby = list(filter(None, map(offers.get, levels)))
        if nearby and (root.has_provider or root.is_deployed):
            borrowed.update(_needed(graph, keys, root, nearby))
        if borrowed:
            own = {*root.auto_var_files, *root.var_files, *root.possible_var_files}
            root.possible_var_files += sorted(borrowed - own)


def _levels_above(path: Path) -> list[_Parts]:
    parts = path.parts
    return [parts[:-up] for up in range(1, min(_LENDING_DISTANCE + 2, len(parts)))]


def _offers(graph: ModuleGraph, keys: VarFileKeys) -> dict[_Parts, _Offers]:
    """By folder, for the var-files near it. A name that many roots set is one that each sets for itself."""
    found: dict[_Parts, dict[str, set[ModuleSummary]]] = defaultdict(lambda: defaultdict(set))
    for module in graph.modules.values():
        near: dict[_Parts, set[str]] = defaultdict(set)
        for file in module.var_files:
            for level in _levels_above(file):
                near[level] |= keys[file]
        for level, names in near.items():
            for name in names:
                found[level][name].add(module)
    return {
        level: {name: owners for name, owners in names.items() if len(owners) <= _FEW_OWNERS}
        for level, names in found.items()
    }


def _loose_names(
    graph: ModuleGraph, keys: VarFileKeys, var_files: Mapping[Folder, Sequence[Path]]
) -> dict[_Parts, frozenset[str]]:
    """By folder, what the var-files near it set, but for those that lie with a module."""
    found: dict[_Parts, set[str]] = defaultdict(set)
    for folder, files in var_files.items():
        if folder.path not in graph.modules and folder.path.parent not in graph.modules:
            names = keys.of(files)
            for level in _levels_above(files[0]):
                found[level] |= names
    return {level: frozenset(names) for level, names in found.items()}


def _needed(
    graph: ModuleGraph, keys: VarFileKeys, root: ModuleSummary, nearby: Sequence[_Offers]
) -> Iterator[Path]:
    """Other roots' files with a value that the root's own lack."""
    own = (*root.auto_var_files, *root.var_files, *root.possible_var_files)
    declared = graph.variables(root)
    unset = declared - keys.of(own)
    offered = frozenset(name for each in nearby for name in unset if name in each)
    required = graph.required(root, offered)
    lacking = required if own else offered
    for owner in {owner for name in lacking for each in nearby for owner in each.get(name, ())}:
        for file in (file for file in owner.var_files if not lacking.isdisjoint(keys[file])):
            is_required = not required.isdisjoint(keys[file])
            if not is_within(file, owner.path):
                if is_required or _is_as_near(root, owner, file):
                    yield file
            elif is_required and not _is_copy(graph, root, owner):
                root.names_set_elsewhere |= keys[file]
                if 2 * len(keys[file] & declared) > len(keys[file]):
                    yield file


def _is_as_near(root: ModuleSummary, owner: ModuleSummary, file: Path) -> bool:
    return len(steps_from(root.path, file)) <= len(steps_from(owner.path, file))


def _is_copy(graph: ModuleGraph, root: ModuleSummary, other: ModuleSummary) -> bool:
    """Whether it is another environment of the same code, with values of its own that are kept elsewhere."""
    has_same_files = [file.name for file in root.files] == [file.name for file in other.files]
    return (
        has_same_files and root.keywords == other.keywords and graph.variables(root) == graph.variables(other)
    )


def _lines_with_var_files(tree: Tree, folder: Folder) -> list[str]:
    """Those of the Makefiles and scripts in a folder, with ANY_TEXT for their variables."""
    names = (name for name in folder.other_files if name.endswith(SCRIPT_SUFFIXES))
    scripts = (tree.read(folder.path / name) or b"" for name in names)
    texts = (re.sub(r"[\\`]\r?\n", " ", data.decode("utf-8", "replace")) for data in scripts)
    lines = (line for text in texts for line in text.splitlines() if ".tfvars" in line)
    return [re.sub(_SCRIPT_VARIABLE, ANY_TEXT, line[:_LONGEST_LINE]) for line in lines]


def _named_in_scripts(
    root: ModuleSummary,
    levels: Sequence[_Parts],
    files: Sequence[Path],
    passing: Callable[[_Parts], list[str]],
) -> Iterator[Path]:
    """By a script in the root's folder, or by a command in one above that goes to that folder."""
    lines = list(passing(levels[0]))
    for above in levels[1:]:
        for line in passing(above):
            if any(
                source_path(Path(*above), each) == str(root.path)
                for each in re.findall(_CHANGE_OF_FOLDER, line)
            ):
                lines.append(line)
    for path in {path for line in lines for path in re.findall(_VAR_FILE, line)}:
        # A variable at the start is taken for the root's own folder.
        pattern = source_path(root.path, path.removeprefix(f"{ANY_TEXT}/").replace(ANY_TEXT, "*"))
        depth = len(Path(pattern).parts)
        fitting = (file for file in files if fits(pattern.replace("*", ANY_TEXT), str(file)))
        yield from (file for file in fitting if len(file.parts) == depth)
