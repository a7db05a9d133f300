"""The subnet belongs to others. Nothing drifts here: the check warns exactly when the endpoint is gone."""

from tests.lab.harness.resources import cluster
from tests.lab.harness.scenario import UNSAFE, V3, V4, Scenario, change, create, unsafe
from tests.lab.scenarios.subnet_endpoints import BLOB_DRIVER

RULE = "subnet-endpoint-check"
WARNS = unsafe(leaves=["warn check.main_storage_endpoint"], effect="warn", settles=False)
OWNER_REMOVES_IT = change("subnets/nodes", {"properties.serviceEndpoints": []})

LOOKUP = """
data "azurerm_subnet" "nodes" {
  name                 = "nodes"
  virtual_network_name = "main"
  resource_group_name  = local.group
}
"""
BY_LOOKUP = LOOKUP + cluster(
    BLOB_DRIVER, pool="node_count = 1\nvnet_subnet_id = data.azurerm_subnet.nodes.id"
)
BY_ID = """
locals {
  subnet_id = "${local.group_id}/providers/Microsoft.Network/virtualNetworks/main/subnets/nodes"
}
""" + cluster(BLOB_DRIVER, pool="node_count = 1\nvnet_subnet_id = local.subnet_id")


def scenario(name, config, endpoint, azure, expected):
    body = {"properties": {"addressPrefix": "10.0.0.0/24", "serviceEndpoints": [{"service": endpoint}]}}
    body["properties"]["privateLinkServiceNetworkPolicies"] = "Enabled"
    return Scenario(
        name=f"check-{name}",
        rule=RULE,
        versions=(V3, V4),
        config=config,
        given=[create("Microsoft.Network/virtualNetworks/main/subnets/nodes", body)],
        azure=azure,
        drift=[],
        without_plan=expected,
        with_plan=expected,
    )


SCENARIOS = [
    scenario("warns-by-lookup", BY_LOOKUP, "Microsoft.Storage", [OWNER_REMOVES_IT], WARNS),
    scenario("warns-by-id", BY_ID, "Microsoft.Storage", [OWNER_REMOVES_IT], WARNS),
    scenario("is-quiet", BY_LOOKUP, "Microsoft.Storage", [], UNSAFE),
    scenario("is-quiet-for-the-global-endpoint", BY_ID, "Microsoft.Storage.Global", [], UNSAFE),
]
