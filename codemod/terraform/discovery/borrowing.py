"""Finds the roots that may be run with a var-file that is written for another."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from pathlib import Path

from codemod.terraform.discovery.modules import ModuleGraph, ModuleSketch
from codemod.terraform.discovery.names import ANY_TEXT, SCRIPT_SUFFIXES, fits
from codemod.terraform.discovery.tree import Folder, Tree, source_path, steps_from
from codemod.terraform.discovery.var_files import VarFileKeys

# How many folders may lie between a root or a var-file and the folder that holds them both.
_NEARBY = 3
_SCRIPT_VARIABLE = r"\$\([^)]*\)|\$?\{\{.*?\}\}|\$\{[^}]*\}|\$[\w*@]+|%\w+%"
_LONGEST_LINE = 2000
_CHANGE_OF_FOLDER = r"""(?:-chdir=|\b(?:cd|pushd) +)["']?([^\s"';&\0]+)"""
_VAR_FILE = r"""(?<![^\s"'=])[^\s"'=]*\.tfvars(?:\.json)?"""


def lend_var_files(
    graph: ModuleGraph,
    keys: VarFileKeys,
    roots: Sequence[ModuleSketch],
    var_files: Mapping[Folder, Iterable[str]],
) -> None:
    """Add to the roots' `possible_var_files` and `names_set_elsewhere`."""
    passed = [folder.path / name for folder, names in var_files.items() for name in names]
    homes = {file: module for module in graph.modules.values() for file in module.var_files}
    # By folder: the var-files near it that some root is run with, by the names that they set.
    below: dict[Path, dict[str, list[Path]]] = defaultdict(lambda: defaultdict(list))
    loose: dict[Path, set[str]] = defaultdict(set)
    for file in passed:
        for level in file.parents[: _NEARBY + 1]:
            if graph.modules.keys().isdisjoint(file.parents[:2]):
                loose[level] |= keys[file]
            for name in keys[file] if file in homes else ():
                below[level][name].append(file)
    shared = {level: frozenset(names) for level, names in loose.items()}
    every = [*passed, *(file for module in graph.modules.values() for file in module.auto_var_files)]
    passing = cache(partial(_lines_with_var_files, graph.tree))
    for root in roots:
        levels = [root.path, *root.path.parents[:_NEARBY]]
        if nearby := {shared[level] for level in levels if level in shared}:
            root.names_set_elsewhere = root.names_set_elsewhere.union(*nearby)
        own = {*root.auto_var_files, *root.var_files, *root.possible_var_files}
        borrowed = set(_named_in_scripts(root, every, passing))
        if root.has_provider or root.is_deployed:
            nearby_files = [below[level] for level in levels if level in below]
            borrowed.update(_needed(graph, keys, root, nearby_files, homes))
        root.possible_var_files += sorted(borrowed - own)


def _needed(
    graph: ModuleGraph,
    keys: VarFileKeys,
    root: ModuleSketch,
    nearby: Sequence[Mapping[str, list[Path]]],
    homes: Mapping[Path, ModuleSketch],
) -> Iterator[Path]:
    """Other roots' files with a value that the root's own lack. `nearby` has them by the names they set."""
    own = (*root.auto_var_files, *root.var_files, *root.possible_var_files)
    declared = graph.variables(root)
    offered = frozenset(name for name in declared - keys.of(own) if any(name in each for each in nearby))
    required = graph.required(root, offered)
    for file in {file for name in (required if own else offered) for e in nearby for file in e.get(name, ())}:
        owner, is_required = homes[file], not required.isdisjoint(keys[file])
        if owner.path not in file.parents:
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


def _lines_with_var_files(tree: Tree, path: Path) -> list[str]:
    """Those of the Makefiles and scripts in a folder, with ANY_TEXT for their variables."""
    names = tree.folders[path].other_files if path in tree.folders else ()
    scripts = (tree.read(path / name) or b"" for name in names if name.endswith(SCRIPT_SUFFIXES))
    texts = (re.sub(r"[\\`]\r?\n", " ", data.decode("utf-8", "replace")) for data in scripts)
    lines = (line for text in texts for line in text.splitlines() if ".tfvars" in line)
    return [re.sub(_SCRIPT_VARIABLE, ANY_TEXT, line[:_LONGEST_LINE]) for line in lines]


def _named_in_scripts(
    root: ModuleSketch, files: Sequence[Path], passing: Callable[[Path], list[str]]
) -> Iterator[Path]:
    """By a script in the root's folder, or by a command in one above that goes to that folder."""
    lines = list(passing(root.path))
    for above in root.path.parents[:_NEARBY]:
        for line in passing(above):
            if any(
                source_path(above, each) == str(root.path) for each in re.findall(_CHANGE_OF_FOLDER, line)
            ):
                lines.append(line)
    for path in {path for line in lines for path in re.findall(_VAR_FILE, line)}:
        # A variable at the start is taken for the root's own folder.
        pattern = source_path(root.path, path.removeprefix(f"{ANY_TEXT}/").replace(ANY_TEXT, "*"))
        depth = len(Path(pattern).parts)
        fitting = (file for file in files if fits(pattern.replace("*", ANY_TEXT), str(file)))
        yield from (file for file in fitting if len(file.parts) == depth)
