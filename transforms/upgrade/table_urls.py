"""Finds a table's URL where azurerm 5 takes only its Resource Manager id."""

from collections.abc import Iterator

from codemod.rules import Need, UpgradeContext, UpgradeItem

_USERS = (
    ("resource", "azurerm_storage_table_entity"),
    ("data", "azurerm_storage_table_entity"),
    ("data", "azurerm_storage_table_entities"),
)
_MESSAGE = (
    "storage_table_id no longer takes a URL. Give it the table's id, or the storage account's id followed by "
    "/tableServices/default/tables/ and the table's name."
)


def table_urls(context: UpgradeContext) -> Iterator[UpgradeItem]:
    for kind, type_ in _USERS:
        for block in context.blocks(type_, kind=kind):
            values = (each["storage_table_id"] for each in context.workspace.resource(block).instances)
            origins = (part.origin for value in values for part in value.options())
            if "Tables(" in block.text or any(origin and "Tables(" in origin.text for origin in origins):
                yield UpgradeItem(block, "storage_table_id", _MESSAGE, need=Need.BLOCKER)
