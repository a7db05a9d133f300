"""Something else reads the value that a fix would ignore or edit."""

from tests.lab.harness.resources import block, cluster, resource, scale_set, subnet, variable
from tests.lab.harness.scenario import V4, Scenario, change
from tests.lab.scenarios.databases import POSTGRESQL, REDUNDANT, postgresql, zones
from tests.lab.scenarios.subnet_endpoints import CLUSTER

SCALE_SET = "azurerm_linux_virtual_machine_scale_set.main"
SIZES = f"default = {SCALE_SET}.instances\nminimum = {SCALE_SET}.instances\nmaximum = 9"

PINNED = variable("k8s", 'default = "1.25.6"') + cluster(
    'automatic_upgrade_channel = "patch"\nkubernetes_version = var.k8s'
)
GROUP = block('data "azurerm_resource_group" "main"', "name = local.group")
FALLBACK = 'triggers_replace = try(data.azurerm_resource_group.main.tags["kubectl"], var.k8s)'
VERSION_READERS = {
    "in-a-child-s-output": {
        "main.tf": PINNED + block('module "child"', 'source = "./child"\nrelease = var.k8s'),
        "child/main.tf": variable("release") + block('output "patch"', 'value = split(".", var.release)[2]'),
    },
    "in-a-fallback": PINNED + GROUP + block('resource "terraform_data" "tool"', FALLBACK),
    "in-an-unread-local": PINNED
    + block("locals", 'patch = split(".", azurerm_kubernetes_cluster.main.kubernetes_version)[2]'),
}

NO_STORAGE = 'condition = !contains(self.service_endpoints, "Microsoft.Storage")\nerror_message = "No."'
FROM_A_MAP = (
    block("locals", 'subnets = { aks = { tier = "a" }, db = { tier = "b" } }')
    + subnet("for_each = local.subnets\nservice_endpoints = try(each.value.endpoints, null)")
).replace('name = "main"', "name = each.key") + CLUSTER.replace("main.id", 'main["aks"].id')
SUBNET_READERS = {
    "in-a-postcondition": CLUSTER
    + subnet('service_endpoints = ["Microsoft.Sql"]', block("lifecycle", block("postcondition", NO_STORAGE))),
    "in-a-map-of-any": {
        "main.tf": FROM_A_MAP + block('module "child"', 'source = "./child"\nsubnets = local.subnets'),
        "child/main.tf": variable("subnets", "type = map(any)"),
    },
    "in-a-conditional": FROM_A_MAP
    + variable("guarded", "default = true")
    + block('resource "terraform_data" "guard"', "for_each = var.guarded ? local.subnets : {}"),
}


def unharmed(name, rule, config, **rest):
    return Scenario(name=name, rule=rule, versions=(V4,), config=config, harmless=True, drift=[], **rest)


SCENARIOS = [
    *(
        unharmed(
            f"reader-of-a-version-{name}",
            "kubernetes-version-pin",
            config,
            given=[lambda store, group_id: store.put(group_id, {"location": "eastus"})],
        )
        for name, config in VERSION_READERS.items()
    ),
    *(
        unharmed(f"reader-of-a-subnet-{name}", "subnet-service-endpoints", config)
        for name, config in SUBNET_READERS.items()
    ),
    Scenario(
        name="reader-of-a-zone",
        rule="flexible-server-zones",
        versions=(V4,),
        config=postgresql('zone = "1"', block("high_availability", REDUNDANT))
        + resource("public_ip", 'allocation_method = "Static"', f"zones = [{POSTGRESQL}.zone]"),
        azure=[zones("2", "1")],
        harmless=True,
        drift=[f"update {POSTGRESQL}: high_availability, zone"],
    ),
    Scenario(
        name="reader-of-a-count",
        rule="autoscaled-instances",
        versions=(V4,),
        config=scale_set()
        + resource(
            "monitor_autoscale_setting",
            f"target_resource_id = {SCALE_SET}.id",
            block("profile", 'name = "main"', block("capacity", SIZES)),
        ),
        azure=[change("virtualMachineScaleSets/main", {"sku.capacity": 8})],
        harmless=True,
        spares=["azurerm_monitor_autoscale_setting.main"],
        drift=[f"update {SCALE_SET}: instances"],
    ),
]
