"""Virtual networks."""

from tests.lab.azure.service import Service
from tests.lab.azure.store import parent_of

service = Service()

_ACTION = "Microsoft.Network/virtualNetworks/subnets/action"
DELEGATED_ACTIONS = {"Microsoft.Web/serverFarms": [_ACTION], "Microsoft.Batch/batchAccounts": [_ACTION]}


@service.on_write("Microsoft.Network/virtualNetworks/subnets")
def write_subnet(body, previous, store):
    """Spare each scenario the network around its subnet."""
    if store.get(parent_of(body["id"])) is None:
        store.put(parent_of(body["id"]), {"location": "eastus"})


@service.on_write("Microsoft.Network/virtualNetworks/subnets")
def fix_actions(body, previous, store):
    """A delegation's actions are read-only."""
    for delegation in body["properties"].get("delegations", ()):
        properties = delegation["properties"]
        properties["actions"] = DELEGATED_ACTIONS.get(properties["serviceName"], properties.get("actions"))
