from tests.lab.azure.services.kubernetes import RETIRED
from tests.lab.harness.resources import cluster, node_pool, variable
from tests.lab.harness.scenario import NO_FIX, UNSAFE, V3, V4, Scenario, change, safe

RULE = "kubernetes-version-pin"
CLUSTER = "update azurerm_kubernetes_cluster.main: kubernetes_version"
CLUSTER_AND_POOLS = [
    "update azurerm_kubernetes_cluster.main: default_node_pool, kubernetes_version",
    "update azurerm_kubernetes_cluster_node_pool.extra: orchestrator_version",
]
MINOR_RETIRES = change("managedClusters/main", {f"properties.{RETIRED}": True})


def upgrade(version, *pools):
    """The channel moves the cluster and its pools, and Azure rewrites the fields that Terraform set."""
    control_plane = {"kubernetesVersion": version, "currentKubernetesVersion": version}
    nodes = {"orchestratorVersion": version, "currentOrchestratorVersion": version}
    first_pool = {f"properties.agentPoolProfiles.0.{name}": value for name, value in nodes.items()}
    return [
        change("managedClusters/main", {"properties": control_plane} | first_pool),
        *(change(f"agentPools/{pool}", {"properties": nodes}) for pool in pools),
    ]


def pinned(channel, version):
    return cluster(f'automatic_upgrade_channel = "{channel}"', f'kubernetes_version = "{version}"')


def pinned_with_pools(channel):
    pool = "node_count = 1\norchestrator_version = var.kubernetes"
    settings = f'automatic_upgrade_channel = "{channel}"\nkubernetes_version = var.kubernetes'
    return {
        "main.tf": cluster(settings, pool=pool) + node_pool(pool) + variable("kubernetes", "type = string"),
        "terraform.tfvars": 'kubernetes = "1.25.6"\n',
    }


SCENARIOS = [
    Scenario(
        name="version-patch-channel",
        rule=RULE,
        versions=(V3, V4),
        config=pinned("patch", "1.25.6"),
        azure=upgrade("1.25.11"),
        drift=[CLUSTER],
        without_plan=safe(leaves=[CLUSTER], effect="apply"),
    ),
    Scenario(
        name="version-patch-channel-with-pools",
        rule=RULE,
        versions=(V3, V4),
        config=pinned_with_pools("patch"),
        azure=upgrade("1.25.11", "extra"),
        drift=CLUSTER_AND_POOLS,
        without_plan=safe(leaves=CLUSTER_AND_POOLS[:1], effect="apply"),
    ),
    Scenario(
        name="version-minor-retired",
        rule=RULE,
        versions=(V3, V4),
        config=pinned_with_pools("patch"),
        azure=[MINOR_RETIRES],
        drift=[],
        without_plan=safe(leaves=CLUSTER_AND_POOLS[:1], effect="no longer lists"),
        with_plan=safe(leaves=CLUSTER_AND_POOLS[:1], effect="no longer lists"),
    ),
    Scenario(
        name="version-alias-rewritten",
        rule=RULE,
        versions=(V3, V4),
        config=pinned("patch", "1.25"),
        azure=upgrade("1.25.11"),
        drift=[CLUSTER],
        without_plan=NO_FIX,
    ),
    Scenario(
        name="version-stable-channel",
        rule=RULE,
        versions=(V3, V4),
        config=pinned_with_pools("stable"),
        azure=upgrade("1.26.3", "extra"),
        drift=CLUSTER_AND_POOLS,
        without_plan=UNSAFE,
    ),
    *(
        Scenario(
            name=f"version-strategy-{strategy}",
            rule=RULE,
            versions=(V4,),
            config=pinned_with_pools("patch") | {"tfmend.toml": f'[rules.{RULE}]\nstrategy = "{strategy}"\n'},
            azure=upgrade("1.25.11", "extra"),
            drift=CLUSTER_AND_POOLS,
        )
        for strategy in ("ignore", "unset")
    ),
]
