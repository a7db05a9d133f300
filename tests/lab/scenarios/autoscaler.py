"""Azure returns no profile for a cluster that never had KEDA, and `false` for one that once had it."""

from tests.lab.harness.resources import block, cluster, variable
from tests.lab.harness.scenario import NO_FIX, V3, V4, Scenario, change, safe

RULE = "workload-autoscaler-profile"
DRIFT = ["update azurerm_kubernetes_cluster.main: workload_autoscaler_profile"]
ONCE_ON = change("managedClusters/main", {"properties.workloadAutoScalerProfile.keda.enabled": False})

FROM_VARIABLE = cluster(block("workload_autoscaler_profile", "keda_enabled = var.keda"))
NULL_AWARE = cluster(
    block(
        'dynamic "workload_autoscaler_profile"',
        "for_each = var.keda != null ? [1] : []",
        block("content", "keda_enabled = var.keda"),
    )
)
NULL_KEDA = variable("keda", "type = bool", "default = null")
SAME_PLAN = safe(leaves=DRIFT, effect="stays as it is", settles=False)
# While the cluster has a change pending, the lookup waits and the address is replaced.
LOOKUP = block(
    'data "azurerm_resource_group" "main"', "name = azurerm_kubernetes_cluster.main.resource_group_name"
) + block(
    'resource "azurerm_public_ip" "main"',
    'name = "main"',
    "location = data.azurerm_resource_group.main.location",
    "resource_group_name = local.group",
    'allocation_method = "Static"',
)
GROUP = block('resource "azurerm_resource_group" "main"', "name = local.group", 'location = "eastus"')


def keda(enabled):
    return block("workload_autoscaler_profile", f"keda_enabled = {enabled}")


SCENARIOS = [
    Scenario(
        name="autoscaler-never-on-null-variable",
        rule=RULE,
        versions=(V3, V4),
        config=FROM_VARIABLE + NULL_KEDA,
        drift=DRIFT,
        without_plan=SAME_PLAN,
    ),
    Scenario(
        name="autoscaler-never-on-false-default",
        rule=RULE,
        versions=(V3, V4),
        config=FROM_VARIABLE + variable("keda", "type = bool", "default = false"),
        drift=DRIFT,
        without_plan=SAME_PLAN,
    ),
    Scenario(
        name="autoscaler-never-on-literals",
        rule=RULE,
        versions=(V3, V4),
        config=cluster(
            block(
                "workload_autoscaler_profile",
                "keda_enabled = false",
                "vertical_pod_autoscaler_enabled = false",
            )
        ),
        drift=DRIFT,
        without_plan=SAME_PLAN,
    ),
    Scenario(
        name="autoscaler-never-on-already-dynamic",
        rule=RULE,
        versions=(V4,),
        config={"main.tf": NULL_AWARE + NULL_KEDA, "terraform.tfvars": "keda = false\n"},
        drift=DRIFT,
        without_plan=NO_FIX,
    ),
    Scenario(
        name="autoscaler-once-on-no-block",
        rule=RULE,
        versions=(V3, V4),
        config=cluster(),
        azure=[ONCE_ON],
        drift=DRIFT,
        without_plan=NO_FIX,
    ),
    Scenario(
        name="autoscaler-once-on-already-dynamic",
        rule=RULE,
        versions=(V3, V4),
        config=NULL_AWARE + NULL_KEDA,
        azure=[ONCE_ON],
        drift=DRIFT,
        without_plan=NO_FIX,
    ),
    # The files cannot show this history. Its plan is empty, and must stay so.
    Scenario(
        name="autoscaler-once-on-null-variable",
        rule=RULE,
        versions=(V3, V4),
        config=FROM_VARIABLE + NULL_KEDA,
        drift_at_first=DRIFT,
        azure=[ONCE_ON],
        drift=[],
    ),
    Scenario(
        name="autoscaler-once-on-with-a-lookup",
        rule=RULE,
        versions=(V4,),
        config=GROUP + cluster(keda("false"), "depends_on = [azurerm_resource_group.main]") + LOOKUP,
        azure=[ONCE_ON],
        drift=[],
        harmless=True,
    ),
    Scenario(
        name="autoscaler-turned-off",
        rule=RULE,
        versions=(V4,),
        config=cluster(keda("true")),
        pending=cluster(keda("false")),
        drift=DRIFT,
    ),
]
