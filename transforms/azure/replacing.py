"""The arguments that force a replacement. On a type that is not listed, any but IN_PLACE may."""

from transforms.azure.tables import read_table

IN_PLACE = frozenset({"tags", "description", "app_settings", "timeouts"})

REPLACING = {
    resource_type: {path: when == "always" for path, when in paths.items()}
    for resource_type, paths in read_table("replacing.txt").items()
}

# These settle where a resource lies, and so replace one of a type that is not listed.
PLACING = {"azurerm": frozenset({"location", "resource_group_name"})}
