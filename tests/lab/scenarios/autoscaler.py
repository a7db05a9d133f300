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
NEEDS_FALSE = safe(leaves=DRIFT, effect="false", settles=False)

SCENARIOS = [
    Scenario(
        name="autoscaler-never-on-null-variable",
        rule=RULE,
        versions=(V3, V4),
        config=FROM_VARIABLE + NULL_KEDA,
        drift=DRIFT,
    ),
    Scenario(
        name="autoscaler-never-on-false-default",
        rule=RULE,
        versions=(V3, V4),
        config=FROM_VARIABLE + variable("keda", "type = bool", "default = false"),
        drift=DRIFT,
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
    # The files cannot show this history, and its plan is empty. The fix brings drift, as its effect warns.
    Scenario(
        name="autoscaler-once-on-null-variable",
        rule=RULE,
        versions=(V3, V4),
        config=FROM_VARIABLE + NULL_KEDA,
        drift_at_first=DRIFT,
        azure=[ONCE_ON],
        drift=[],
        without_plan=NEEDS_FALSE,
        with_plan=NEEDS_FALSE,
    ),
]
