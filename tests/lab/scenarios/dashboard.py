from tests.lab.harness.resources import block, cluster
from tests.lab.harness.scenario import UNSAFE, V2, Scenario, change, unsafe

DRIFT = ["update azurerm_kubernetes_cluster.main: addon_profile"]
CONFIG = cluster(
    'kubernetes_version = "1.18.8"', block("addon_profile", block("azure_policy", "enabled = true"))
)


def dashboard(enabled):
    return [change("managedClusters/main", {"properties.addonProfiles.kubeDashboard.enabled": enabled})]


SCENARIOS = [
    Scenario(
        name="dashboard-off",
        rule="kube-dashboard",
        versions=(V2,),
        config=CONFIG,
        azure=dashboard(False),
        drift=DRIFT,
        without_plan=UNSAFE,
    ),
    Scenario(
        name="dashboard-on",
        rule="kube-dashboard",
        versions=(V2,),
        config=CONFIG,
        azure=dashboard(True),
        drift=DRIFT,
        without_plan=unsafe(leaves=DRIFT, effect="off"),
    ),
]
