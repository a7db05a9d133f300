"""What the engine must know of the azurerm provider and of Azure's registry modules, as data."""

from pathlib import Path

from codemod import Knowledge, Model, Schema, Table
from transforms.azure.replacing import IN_PLACE, PLACING, REPLACING
from transforms.azure.tables import read_table
from transforms.azure.taggable import TAGGABLE

_NAMED_IN_A_GROUP = (
    "container_registry key_vault kubernetes_cluster log_analytics_workspace network_security_group "
    "private_dns_zone public_ip route_table storage_account user_assigned_identity virtual_network"
)
LOOKUPS = {
    "azurerm_resource_group": ("name",),
    "azurerm_subnet": ("name", "virtual_network_name", "resource_group_name"),
    **{f"azurerm_{name}": ("name", "resource_group_name") for name in _NAMED_IN_A_GROUP.split()},
}

KNOWLEDGE = Knowledge(
    availability=read_table("spellings.txt"),
    models=tuple(map(Model, sorted(Path(__file__).with_name("modules").glob("*.hcl")))),
    replacing=REPLACING,
    in_place=IN_PLACE,
    placing=PLACING,
    maps={"tags": TAGGABLE},
    lookups=LOOKUPS,
    named_in_ids=frozenset({"resource_group_name", "virtual_network_name"}),
    schemas=(Schema(Path(__file__).with_name("schema.txt")),),
    constraints=(Table(Path(__file__).with_name("constraints.txt")),),
    unread=(Table(Path(__file__).with_name("unread.txt")),),
    second_owners=(Table(Path(__file__).with_name("second_owners.txt")),),
)
