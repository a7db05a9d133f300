"""The changes between two major releases of a provider, as rows in a folder of TOML files."""

import tomllib
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

from codemod.iteration import grouped
from codemod.rules.context import Context
from codemod.rules.rows.blocks.defaults import KeepValue
from codemod.rules.rows.blocks.loading import ActionReader
from codemod.rules.rows.blocks.task import BlockAction, BlockTask, RowSearch
from codemod.rules.rows.row import Row
from codemod.rules.upgrades import UpgradeContext, UpgradeItem
from codemod.terraform import Knowledge, Module

_KINDS = ("resource", "data", "provider")


class ChangeTable:
    """A step of an upgrade. Its rows can call `functions` by name, each of which makes an action."""

    def __init__(self, folder: Path, **functions: Callable[..., Any]) -> None:
        self.folder = folder
        self._functions = functions

    @cached_property
    def rows(self) -> list[Row]:
        paths = sorted(self.folder.glob("*.toml"))
        return [row for path in paths for row in self.read(path.read_text("utf-8"), path)]

    def read(self, text: str, path: Path) -> Iterator[Row]:
        return ActionReader(str(path), Knowledge(), self._functions, path.name).rows(tomllib.loads(text))

    @cached_property
    def _by_type(self) -> dict[str, list[Row]]:
        return grouped((type_, row) for row in self.rows for type_ in row.types)

    def __call__(self, context: UpgradeContext) -> Iterator[UpgradeItem]:
        return self.items(context, context.modules())

    def items(self, context: Context, modules: Iterable[Module]) -> Iterator[UpgradeItem]:
        return self._items(context, modules, lambda action: True)

    def defaults(self, context: Context, modules: Iterable[Module]) -> Iterator[UpgradeItem]:
        return self._items(context, modules, lambda action: isinstance(action, KeepValue))

    def deprecations(self, context: Context, modules: Iterable[Module]) -> Iterator[UpgradeItem]:
        """The items that replace something which is to go."""
        return self._items(
            context, modules, lambda action: bool(set(action.members) - set(action.successors))
        )

    def _items(
        self, context: Context, modules: Iterable[Module], is_due: Callable[[BlockAction], bool]
    ) -> Iterator[UpgradeItem]:
        search = RowSearch(context)
        for block in (block for module in modules for kind in _KINDS for block in module.declarations(kind)):
            for row in self._by_type.get(block.schema_type, ()):
                if (
                    row.rewrite
                    and is_due(row.rewrite)
                    and (item := row.rewrite.item(BlockTask(search, row, block)))
                ):
                    yield item
