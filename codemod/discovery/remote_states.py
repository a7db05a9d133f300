"""Which roots' outputs other roots read, through `terraform_remote_state` or `tfe_outputs`."""

import posixpath
from collections.abc import Collection, Iterator
from functools import cache
from pathlib import Path

from codemod.discovery.constants import Constants, open_module
from codemod.discovery.modules import STATE_READERS, ModuleSketch
from codemod.discovery.output_reads import Read, probable_reads, reads
from codemod.discovery.tree import Tree
from codemod.syntax import Block, Expression, Object, Site
from codemod.terraform.config.declarations import Declaration
from codemod.terraform.config.file_names import ANY_TEXT, fits

_HOLDERS = ("outputs", "values", "nonsensitive_values")
# The settings of a backend that tell one state from another.
_NAMING = ("key", "path", "prefix", "name")


class RemoteStates:
    def __init__(self, tree: Tree, roots: Collection[ModuleSketch]) -> None:
        self._tree = tree
        self._roots = roots
        self._state_name = cache(self._read_state_name)

    def read_by(self, reader: ModuleSketch) -> Iterator[tuple[list[Path], list[Read]]]:
        """For each remote state: the roots that it may be, and what is read from it."""
        module = open_module(self._tree, reader)
        if not module.check():
            found = [read for document in module.documents for read in probable_reads(document)]
            yield self._owners(reader, ANY_TEXT), found
        # Each environment is likely to name its own state, whatever the defaults say.
        constants = Constants(module, is_set=lambda _: True)
        for block in module.declarations("data"):
            if block.type in STATE_READERS:
                site = _naming_setting(block)
                found = list(reads(module.documents, f"{block.type}.{block.name}", _HOLDERS))
                is_local = block.constant("backend") == "local"
                yield self._owners(reader, constants.text(site) if site else ANY_TEXT, is_local), found

    def _owners(self, reader: ModuleSketch, name: str, is_local: bool = False) -> list[Path]:
        if is_local and ANY_TEXT not in name:
            # A relative path starts at the root, which a called module does not know.
            folder = None if reader.callers else self._tree.follow(reader.path, posixpath.dirname(name))
            if owners := [r.path for r in self._roots if r.folder is folder and not r.has_backend]:
                return owners
        others = [(root.path, self._state_name(root)) for root in self._roots if root is not reader]
        if is_local:
            return [path for path, _ in others]
        # A workspace adds its name to that of the state.
        named = [path for path, own in others if own and (fits(name, own) or own in name)]
        if any(own == name for _, own in others):
            return named
        return named + [path for path, own in others if not own]

    def _read_state_name(self, root: ModuleSketch) -> str | None:
        """None if the code leaves it to `init`."""
        module = open_module(self._tree, root) if root.has_backend else None
        settings = [each.site.node.body for each in module.declarations("terraform")] if module else []
        backends = [
            block for body in settings for kind in ("backend", "cloud") for block in body.blocks(kind)
        ]
        blocks: list[Block] = [*backends, *(each for b in backends for each in b.body.blocks("workspaces"))]
        found = [each.value for block in blocks for name in _NAMING if (each := block.body.attribute(name))]
        return getattr(found[0], "literal", None) if len(found) == 1 else None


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
