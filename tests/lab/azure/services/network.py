"""Virtual networks."""

from tests.lab.azure.service import Service
from tests.lab.azure.store import fill, parent_of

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


@service.on_write("Microsoft.Network/virtualNetworks")
def write_network(body, previous, store):
    fill(body["properties"], {"privateEndpointVNetPolicies": "Disabled"})


@service.on_write("Microsoft.Network/loadBalancers")
def write_balancer(body, previous, store):
    """Azure lists each kind of child, and gives each child an id."""
    for kind in ("frontendIPConfigurations", "loadBalancingRules", "inboundNatRules", "probes"):
        for child in body["properties"].setdefault(kind, []):
            child["id"] = f"{body['id']}/{kind}/{child['name']}"


@service.route("GET", "(.*/loadBalancers/[^/]+)/(loadBalancingRules|inboundNatRules)/([^/]+)")
def read_rule(request, balancer_id, kind, name):
    rules = (request.store.get(balancer_id) or {}).get("properties", {}).get(kind, ())
    return next((rule for rule in rules if rule["name"] == name), None)


@service.route("GET", "/routeTables")
def poll_route_tables(request):
    """After a write, 3.62.1 polls the collection as if it were the table."""
    return {"value": request.store.members(request.path), "properties": {"provisioningState": "Succeeded"}}
