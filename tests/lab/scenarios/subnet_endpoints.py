"""The blob driver adds Microsoft.Storage to the cluster's subnets."""

from tests.lab.harness.resources import block, cluster, node_pool, resource, subnet, variable
from tests.lab.harness.scenario import NO_FIX, UNSAFE, V3, V4, Scenario, change

RULE = "subnet-service-endpoints"
BLOB_DRIVER = block("storage_profile", "blob_driver_enabled = true")
CLUSTER = cluster(BLOB_DRIVER, pool="node_count = 1\nvnet_subnet_id = azurerm_subnet.main.id")
DRIFT = ["update azurerm_subnet.main: service_endpoints"]

SUBNETS_FROM_A_MAP = """
resource "azurerm_subnet" "all" {
  for_each             = var.subnets
  name                 = each.key
  resource_group_name  = local.group
  virtual_network_name = local.group
  address_prefixes     = [each.value.prefix]
  service_endpoints    = each.value.endpoints
}

variable "subnets" {
  type = map(object({ prefix = string, endpoints = optional(list(string), []) }))
}
"""
SUBNET_VALUES = """
subnets = {
  nodes   = { prefix = "10.0.0.0/24" }
  gateway = { prefix = "10.0.1.0/24" }
}
"""

SHARED_MODULE = (
    subnet().replace('name = "main"', "name = var.name")
    + CLUSTER.replace('name = "main"', "name = var.name").replace("= true", "= var.blob")
    + variable("name")
    + variable("blob", "type = bool")
    + variable("group")
).replace("local.group", "var.group")
TWO_CALLS = "".join(
    block(f'module "{name}"', 'source = "./aks"', "group = local.group", f'name = "{name}"', f"blob = {blob}")
    for name, blob in (("with", "true"), ("without", "false"))
)

ROUTED = resource("route_table") + block(
    'resource "azurerm_subnet_route_table_association" "main"',
    "subnet_id = azurerm_subnet.main.id",
    "route_table_id = azurerm_route_table.main.id",
)


def driver_adds_endpoint(name="main", beside=()):
    endpoints = [{"service": service} for service in (*beside, "Microsoft.Storage")]
    return change(f"subnets/{name}", {"properties.serviceEndpoints": endpoints})


SCENARIOS = [
    Scenario(
        name="endpoint-first",
        rule=RULE,
        versions=(V3, V4),
        config=subnet() + CLUSTER,
        azure=[driver_adds_endpoint()],
        drift=DRIFT,
    ),
    Scenario(
        name="endpoint-beside-others-as-a-real-root",
        rule=RULE,
        versions=(V4,),
        config={
            "main.tf": subnet("service_endpoints = var.endpoints") + CLUSTER + variable("endpoints"),
            "terraform.tfvars": 'endpoints = ["Microsoft.KeyVault"]\n',
        },
        azure=[driver_adds_endpoint(beside=["Microsoft.KeyVault"])],
        drift=DRIFT,
        alone=True,
    ),
    Scenario(
        name="endpoint-of-another-pool",
        rule=RULE,
        versions=(V3, V4),
        config=subnet()
        + subnet('service_endpoints = ["Microsoft.Sql"]', name="extra")
        + CLUSTER
        + node_pool("node_count = 1", "vnet_subnet_id = azurerm_subnet.extra.id"),
        azure=[driver_adds_endpoint(), driver_adds_endpoint("extra", beside=["Microsoft.Sql"])],
        drift=[*DRIFT, "update azurerm_subnet.extra: service_endpoints"],
    ),
    Scenario(
        name="endpoint-in-one-key-of-a-map",
        rule=RULE,
        versions=(V3, V4),
        config={
            "main.tf": cluster(
                BLOB_DRIVER, pool='node_count = 1\nvnet_subnet_id = azurerm_subnet.all["nodes"].id'
            ),
            "network.tf": SUBNETS_FROM_A_MAP,
            "terraform.tfvars": SUBNET_VALUES,
        },
        azure=[driver_adds_endpoint("nodes")],
        drift=['update azurerm_subnet.all["nodes"]: service_endpoints'],
    ),
    Scenario(
        name="endpoint-only-for-the-caller-with-the-driver",
        rule=RULE,
        versions=(V3, V4),
        config={"main.tf": TWO_CALLS, "aks/main.tf": SHARED_MODULE},
        azure=[driver_adds_endpoint("with")],
        drift=["update module.with.azurerm_subnet.main: service_endpoints"],
    ),
    Scenario(
        name="endpoint-merged-with-an-expression",
        rule=RULE,
        versions=(V3, V4),
        config=subnet('service_endpoints = [for name in ["Sql"] : "Microsoft.${name}"]') + CLUSTER,
        azure=[driver_adds_endpoint(beside=["Microsoft.Sql"])],
        drift=DRIFT,
    ),
    Scenario(
        name="endpoint-not-beside-the-global-one",
        rule=RULE,
        versions=(V4,),
        config=subnet('service_endpoints = ["Microsoft.Storage.Global"]') + CLUSTER,
        drift=[],
        without_plan=NO_FIX,
        with_plan=NO_FIX,
    ),
    Scenario(
        name="endpoint-behind-a-route-table",
        rule=RULE,
        versions=(V4,),
        config=subnet() + CLUSTER + ROUTED,
        azure=[driver_adds_endpoint()],
        drift=DRIFT,
        without_plan=UNSAFE,
    ),
    Scenario(
        name="endpoint-beside-another-subnet-s-set",
        rule=RULE,
        versions=(V4,),
        config=subnet("service_endpoints = azurerm_subnet.other.service_endpoints")
        + subnet('service_endpoints = ["Microsoft.Sql"]', name="other")
        + CLUSTER,
        azure=[driver_adds_endpoint(beside=["Microsoft.Sql"])],
        drift=DRIFT,
    ),
]
