"""The step of an upgrade that gives live objects new addresses."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from codemod.rules.ids.step import NamesToIds
from codemod.rules.successors.second_step import second_step
from codemod.rules.successors.splits import Split
from codemod.rules.successors.table import SuccessorTable, load_successors
from codemod.rules.successors.type_changes import Chooser, TypeChange
from codemod.rules.upgrades import Need, UpgradeContext, UpgradeItem
from codemod.terraform import Declaration, Module
from codemod.terraform.config.declarations import name_of


class Successors:
    def __init__(self, rows: Path, ids: NamesToIds, **choosers: Chooser) -> None:
        self._path, self._ids, self._choosers = rows, ids, choosers

    @cached_property
    def table(self) -> SuccessorTable:
        return load_successors(self._path)

    def __call__(self, context: UpgradeContext) -> Iterator[UpgradeItem]:
        for module in context.modules():
            yield from self._in_module(context, module)
        yield from second_step(context, self.table.types, self._ids.table.lookups["subscription"])

    def _in_module(self, context: UpgradeContext, module: Module) -> Iterator[UpgradeItem]:
        """A block waits for those that it refers to, since its edits copy code that theirs rename."""
        blocks = (block for kind in ("resource", "data") for block in module.declarations(kind))
        items = [item for block in blocks for item in self._items(context, block)]
        due = [
            item.block
            for item in items
            if item.subject == "type"
            and item.edits
            and (item.need is not Need.BLOCKER or context.unsafe_fixes)
        ]
        for item in items:
            if not any(
                other is not item.block and item.block in module.holders(name_of(other)) for other in due
            ):
                yield item

    def _items(self, context: UpgradeContext, block: Declaration) -> Iterator[UpgradeItem]:
        type_, table = block.schema_type, self.table
        if (row := table.types.get(type_)) and (
            item := TypeChange(context, self._ids.table, self._choosers, row, block).item()
        ):
            yield item
        for split in table.splits.get(type_, ()):
            if item := Split(context, self._ids.table.lookups["subscription"], split, block).item():
                yield item
