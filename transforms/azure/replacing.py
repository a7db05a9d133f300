"""The arguments that force a replacement. On a type that is not listed, any but IN_PLACE may."""

IN_PLACE = frozenset({"tags", "description", "app_settings", "timeouts"})

_LISTED = {
    "azurerm_resource_group": "location name",
    "azurerm_subnet": "name resource_group_name virtual_network_name",
    "terraform_data": "triggers_replace",
    "null_resource": "triggers",
    "helm_release": "name namespace",
}

REPLACING = {resource_type: frozenset(names.split()) for resource_type, names in _LISTED.items()}
