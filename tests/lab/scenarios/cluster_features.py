from tests.lab.azure.identity import SUBSCRIPTION
from tests.lab.harness.resources import block, cluster
from tests.lab.harness.scenario import NO_FIX, V3, V4, Scenario, change

CLUSTER = "azurerm_kubernetes_cluster.main"
HUB = f"/subscriptions/{SUBSCRIPTION}/resourceGroups/hub"
WORKSPACE = f"{HUB}/providers/Microsoft.OperationalInsights/workspaces/logs"
ISSUER = [change("managedClusters/main", {"properties.oidcIssuerProfile.enabled": True})]
ADDONS = {
    "securityProfile": {
        "defender": {"logAnalyticsWorkspaceResourceId": WORKSPACE, "securityMonitoring": {"enabled": True}}
    },
    "addonProfiles": {
        "azurepolicy": {"enabled": True},
        "omsagent": {
            "enabled": True,
            "config": {"logAnalyticsWorkspaceResourceID": WORKSPACE, "useAADAuth": "true"},
            "identity": {"clientId": "made-up", "objectId": "made-up"},
        },
    },
}

SCENARIOS = [
    Scenario(
        name="policy-addons",
        rule="aks-policy-addons",
        versions=(V4,),
        config=cluster(),
        azure=[change("managedClusters/main", {"properties": ADDONS})],
        drift=[f"update {CLUSTER}: azure_policy_enabled, microsoft_defender, oms_agent"],
        without_plan=NO_FIX,
    ),
    Scenario(
        name="policy-addons-being-turned-off",
        rule="aks-policy-addons",
        versions=(V4,),
        config=cluster(
            "azure_policy_enabled = true", block("oms_agent", f'log_analytics_workspace_id = "{WORKSPACE}"')
        ),
        pending=cluster(),
        drift=[f"update {CLUSTER}: azure_policy_enabled, oms_agent"],
    ),
    Scenario(
        name="oidc-false",
        rule="aks-oidc-issuer",
        versions=(V4,),
        config=cluster("oidc_issuer_enabled = false"),
        azure=ISSUER,
        drift=[f"replace {CLUSTER}: oidc_issuer_enabled"],
        without_plan=NO_FIX,
    ),
    Scenario(
        name="oidc-omitted",
        rule="aks-oidc-issuer",
        versions=(V3,),
        config=cluster(),
        azure=ISSUER,
        drift=[f"update {CLUSTER}: oidc_issuer_enabled, oidc_issuer_url"],
        without_plan=NO_FIX,
    ),
]
