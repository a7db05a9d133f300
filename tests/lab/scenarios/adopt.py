from tests.lab.harness.resources import block, cluster, resource, scale_set, subnet, variable
from tests.lab.harness.scenario import NO_FIX, V2, V3, V4, Scenario, change
from tests.lab.scenarios.dashboard import CONFIG, dashboard
from tests.lab.scenarios.os_disk import PREMIUM
from tests.lab.scenarios.subnet_endpoints import SUBNET_VALUES, SUBNETS_FROM_A_MAP, driver_adds_endpoint

GROUP = "update azurerm_network_security_group.main: tags"
POLICY_TAGS = change(
    "networkSecurityGroups/main", {"tags": {"team": "b", "cost center": 'a "${b}" %{c}\n\\d'}}
)
POLICY_ADDS_A_TAG = change("networkSecurityGroups/main", {"tags": {"cost center": "42"}})
TAGGED = resource("network_security_group", "tags = local.tags") + block("locals", 'tags = { team = "a" }')


def adopt(name, versions=(V2, V3, V4), **rest):
    return Scenario(name=f"adopt-{name}", rule="adopt", versions=versions, without_plan=NO_FIX, **rest)


SCENARIOS = [
    adopt("tags-that-look-like-code", config=TAGGED, azure=[POLICY_TAGS], drift=[GROUP]),
    adopt(
        "by-ignoring-one-tag",
        config=TAGGED,
        azure=[POLICY_ADDS_A_TAG],
        drift=[GROUP],
        options=["--ignore-changes"],
    ),
    adopt(
        "list-item",
        config=subnet('service_endpoints = ["Microsoft.Sql"]'),
        azure=[driver_adds_endpoint(beside=["Microsoft.Sql"])],
        drift=["update azurerm_subnet.main: service_endpoints"],
    ),
    adopt(
        "into-one-key-of-a-var-file",
        versions=(V4,),
        config={"main.tf": SUBNETS_FROM_A_MAP, "terraform.tfvars": SUBNET_VALUES},
        azure=[driver_adds_endpoint("nodes")],
        drift=['update azurerm_subnet.all["nodes"]: service_endpoints'],
    ),
    adopt(
        "number-in-a-nested-block",
        config={
            "main.tf": cluster(pool="node_count = var.nodes") + variable("nodes", "type = number"),
            "terraform.tfvars": "nodes = 1\n",
        },
        azure=[change("managedClusters/main", {"properties.agentPoolProfiles.0.count": 3})],
        drift=["update azurerm_kubernetes_cluster.main: default_node_pool"],
    ),
    adopt(
        "missing-block",
        versions=(V3, V4),
        config=cluster(),
        azure=[change("managedClusters/main", {"properties.workloadAutoScalerProfile.keda.enabled": True})],
        drift=["update azurerm_kubernetes_cluster.main: workload_autoscaler_profile"],
    ),
    adopt(
        "missing-nested-block",
        versions=(V2,),
        config=CONFIG,
        azure=dashboard(True),
        drift=["update azurerm_kubernetes_cluster.main: addon_profile"],
    ),
    adopt(
        "value-that-forces-a-replacement",
        config=scale_set(),
        azure=[PREMIUM],
        drift=["replace azurerm_linux_virtual_machine_scale_set.main: os_disk"],
    ),
]
