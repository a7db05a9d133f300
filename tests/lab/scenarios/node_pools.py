from tests.lab.harness.resources import block, cluster, node_pool, variable
from tests.lab.harness.scenario import NO_FIX, UNSAFE, V3, V4, Scenario, change

CLUSTER = "azurerm_kubernetes_cluster.main"
POOL = "azurerm_kubernetes_cluster_node_pool.extra"
BOUNDS = "min_count = 1\nmax_count = 5"


def default_pool(values):
    changes = {f"properties.agentPoolProfiles.0.{name}": value for name, value in values.items()}
    return change("managedClusters/main", changes)


def extra_pool(values):
    return change("agentPools/extra", {"properties": values})


SCENARIOS = [
    Scenario(
        name="node-count-fixed",
        rule="aks-node-count",
        versions=(V3, V4),
        config=cluster(pool=f"auto_scaling_enabled = true\nnode_count = 2\n{BOUNDS}"),
        azure=[default_pool({"count": 4})],
        drift=[f"update {CLUSTER}: default_node_pool"],
    ),
    Scenario(
        name="node-count-switched",
        rule="aks-node-count",
        versions=(V4,),
        config=variable("autoscale", "default = true")
        + variable("nodes", "default = 2")
        + cluster(pool=f"auto_scaling_enabled = true\nnode_count = var.nodes\n{BOUNDS}")
        + node_pool("auto_scaling_enabled = var.autoscale", "node_count = var.nodes", BOUNDS),
        azure=[default_pool({"count": 4}), extra_pool({"count": 4})],
        drift=[f"update {CLUSTER}: default_node_pool", f"update {POOL}: node_count"],
    ),
    Scenario(
        name="upgrade-default-surge",
        rule="aks-upgrade-settings",
        versions=(V4,),
        config=cluster() + node_pool(),
        azure=[pool({"upgradeSettings": {"maxSurge": "10%"}}) for pool in (default_pool, extra_pool)],
        drift=[f"update {CLUSTER}: default_node_pool", f"update {POOL}: upgrade_settings"],
        without_plan=UNSAFE,
    ),
    Scenario(
        name="upgrade-drain-timeout",
        rule="aks-upgrade-settings",
        versions=(V4,),
        config=cluster(pool="node_count = 1\n" + block("upgrade_settings", 'max_surge = "33%"')),
        azure=[default_pool({"upgradeSettings": {"drainTimeoutInMinutes": 30}})],
        drift=[f"replace {CLUSTER}: default_node_pool"],
        without_plan=NO_FIX,
    ),
    Scenario(
        name="upgrade-surge-being-removed",
        rule="aks-upgrade-settings",
        versions=(V4,),
        config=cluster(pool="node_count = 1\n" + block("upgrade_settings", 'max_surge = "100%"')),
        pending=cluster(),
        drift=[f"update {CLUSTER}: default_node_pool"],
    ),
    Scenario(
        name="node-count-with-a-reader",
        rule="aks-node-count",
        versions=(V4,),
        config=cluster(pool=f"auto_scaling_enabled = true\nnode_count = 3\n{BOUNDS}")
        + block("locals", f"pool = {CLUSTER}.default_node_pool[0]")
        + block('resource "terraform_data" "per_node"', 'count = local.pool["node_count"]'),
        azure=[default_pool({"count": 1})],
        drift=[f"update {CLUSTER}: default_node_pool"],
        harmless=True,
    ),
    Scenario(
        name="spot-defaults",
        rule="aks-spot-defaults",
        versions=(V4,),
        config=cluster()
        + node_pool('priority = "Spot"', 'node_taints = ["a=b:NoSchedule"]', 'node_labels = { team = "a" }'),
        drift=[f"replace {POOL}: eviction_policy"],
    ),
]
