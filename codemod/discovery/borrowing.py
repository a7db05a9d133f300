"""Finds the roots that may be run with a var-file that is written for another."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from pathlib import Path

from codemod.discovery.modules import ModuleGraph, ModuleSketch
from codemod.discovery.tree import Folder, Tree, is_within, steps_from
from codemod.discovery.var_files import VarFileKeys
from codemod.terraform.config.file_names import ANY_TEXT, SCRIPT_SUFFIXES, fits
from codemod.terraform.config.paths import source_path

# How many folders may lie between a root or a var-file and the folder that holds them both.
_NEARBY = 3
_FEW_OWNERS = 3
_SCRIPT_VARIABLE = r"\$\([^)]*\)|\$?\{\{.*?\}\}|\$\{[^}]*\}|\$[\w*@]+|%\w+%"
_LONGEST_LINE = 2000
_CHANGE_OF_FOLDER = r"""(?:-chdir=|\b(?:cd|pushd) +)["']?([^\s"';&\0]+)"""
_VAR_FILE = r"""(?<![^\s"'=])[^\s"'=]*\.tfvars(?:\.json)?"""

# A folder as the parts of its path, which are much quicker to cut and compare.
_Parts = tuple[str, ...]
# The roots whose var-files set each name.
_Offers = Mapping[str, set[ModuleSketch]]


def lend_var_files(
    graph: ModuleGraph,
    keys: VarFileKeys,
    roots: Sequence[ModuleSketch],
    var_files: Mapping[Folder, Iterable[str]],
) -> None:
    """Add to the roots' `possible_var_files` and `names_set_elsewhere`."""
    passed = [folder.path / name for folder, names in var_files.items() for name in names]
    every = [*passed, *(file for module in graph.modules.values() for file in module.auto_var_files)]
    offers, loose = _offers(graph, keys), _loose_names(graph, keys, var_files)
    passing = cache(partial(_lines_with_var_files, graph.tree))
    for root in roots:
        parts = root.path.parts
        levels = [parts[: len(parts) - up] for up in range(min(_NEARBY + 1, len(parts)))]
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
    return [parts[:-up] for up in range(1, min(_NEARBY + 2, len(parts)))]


def _offers(graph: ModuleGraph, keys: VarFileKeys) -> dict[_Parts, _Offers]:
    """By folder, for the var-files near it. A name that many roots set is one that each sets for itself."""
    found: dict[_Parts, dict[str, set[ModuleSketch]]] = defaultdict(lambda: defaultdict(set))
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
    graph: ModuleGraph, keys: VarFileKeys, var_files: Mapping[Folder, Iterable[str]]
) -> dict[_Parts, frozenset[str]]:
    """By folder, what the var-files near it set, but for those that lie with a module."""
    found: dict[_Parts, set[str]] = defaultdict(set)
    for folder, names in var_files.items():
        if folder.path not in graph.modules and folder.path.parent not in graph.modules:
            for file in (folder.path / name for name in names):
                for level in _levels_above(file):
                    found[level] |= keys[file]
    return {level: frozenset(names) for level, names in found.items()}


def _needed(
    graph: ModuleGraph, keys: VarFileKeys, root: ModuleSketch, nearby: Sequence[_Offers]
) -> Iterator[Path]:
    """Other roots' files with a value that the root's own lack."""
    own = (*root.auto_var_files, *root.var_files, *root.possible_var_files)
    declared = graph.variables(root)
    offered = frozenset(name for name in declared - keys.of(own) if any(name in each for each in nearby))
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


def _is_as_near(root: ModuleSketch, owner: ModuleSketch, file: Path) -> bool:
    return len(steps_from(root.path, file)) <= len(steps_from(owner.path, file))


def _is_copy(graph: ModuleGraph, root: ModuleSketch, other: ModuleSketch) -> bool:
    """Whether it is another environment of the same code, with values of its own that are kept elsewhere."""
    has_same_files = [file.name for file in root.files] == [file.name for file in other.files]
    return (
        has_same_files and root.keywords == other.keywords and graph.variables(root) == graph.variables(other)
    )


def _lines_with_var_files(tree: Tree, parts: _Parts) -> list[str]:
    """Those of the Makefiles and scripts in a folder, with ANY_TEXT for their variables."""
    path = Path(*parts)
    names = tree.folders[path].other_files if path in tree.folders else ()
    scripts = (tree.read(path / name) or b"" for name in names if name.endswith(SCRIPT_SUFFIXES))
    texts = (re.sub(r"[\\`]\r?\n", " ", data.decode("utf-8", "replace")) for data in scripts)
    lines = (line for text in texts for line in text.splitlines() if ".tfvars" in line)
    return [re.sub(_SCRIPT_VARIABLE, ANY_TEXT, line[:_LONGEST_LINE]) for line in lines]


def _named_in_scripts(
    root: ModuleSketch,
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
