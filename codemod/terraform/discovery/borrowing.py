"""Finds the roots that may be run with a var-file that is written for another."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from codemod.terraform.discovery.modules import ModuleGraph, ModuleSketch
from codemod.terraform.discovery.names import ANY_TEXT, SCRIPT_SUFFIXES, fits
from codemod.terraform.discovery.tree import Folder, source_path
from codemod.terraform.discovery.var_files import VarFileKeys

# How many folders may lie between a root or a var-file and the folder that holds them both.
_NEARBY = 3
_SCRIPT_VARIABLE = r"\$\([^)]*\)|\$?\{\{.*?\}\}|\$\{[^}]*\}|\$[\w*@]+|%\w+%"
_VAR_FILE = r"""[^\s"'=]*\.tfvars(?:\.json)?"""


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
    for root in roots:
        levels = [root.path, *root.path.parents[:_NEARBY]]
        if nearby := {shared[level] for level in levels if level in shared}:
            root.names_set_elsewhere = root.names_set_elsewhere.union(*nearby)
        own = {*root.auto_var_files, *root.var_files, *root.possible_var_files}
        borrowed = set(_named_in_scripts(graph, root, every))
        if root.has_provider or root.is_deployed:
            unset = graph.variables(root) - keys.of(own)
            offered = frozenset(name for name in unset if any(name in below.get(each, ()) for each in levels))
            for name in graph.required(root, offered):
                files = {file for level in levels for file in below.get(level, {}).get(name, ())}
                borrowed.update(file for file in files if _may_serve(graph, root, homes[file], file, keys))
        root.possible_var_files += sorted(borrowed - own)


def _may_serve(
    graph: ModuleGraph, root: ModuleSketch, owner: ModuleSketch, file: Path, keys: VarFileKeys
) -> bool:
    """For a root that needs a value which only other roots' var-files have."""
    if owner.path not in file.parents:
        return True
    # A copy of the owner is another environment, with values of its own that are kept elsewhere.
    is_copy = [each.name for each in root.files] == [each.name for each in owner.files] and (
        graph.variables(root) == graph.variables(owner) and root.keywords == owner.keywords
    )
    return not is_copy and 2 * len(keys[file] & graph.variables(root)) > len(keys[file])


def _named_in_scripts(graph: ModuleGraph, root: ModuleSketch, files: Sequence[Path]) -> Iterator[Path]:
    """The var-files that a Makefile or a script in the root's folder names."""
    for name in root.folder.other_files:
        data = graph.tree.read(root.path / name) if name.endswith(SCRIPT_SUFFIXES) else None
        if not data or b".tfvars" not in data:
            continue
        text = re.sub(_SCRIPT_VARIABLE, ANY_TEXT, data.decode("utf-8", "replace"))
        for word in {word for word in text.split() if ".tfvars" in word}:
            for path in re.findall(_VAR_FILE, word[-300:]):
                # A variable at the start is taken for the script's own folder.
                pattern = source_path(root.path, path.removeprefix(f"{ANY_TEXT}/").replace(ANY_TEXT, "*"))
                depth = len(Path(pattern).parts)
                fitting = (file for file in files if fits(pattern.replace("*", ANY_TEXT), str(file)))
                yield from (file for file in fitting if len(file.parts) == depth)
