"""A cluster's pools, and which cluster a plan shows."""

from codemod import Context, Instance, ResolvedBlock, Workspace

CLUSTER = "azurerm_kubernetes_cluster"
NODE_POOL = "azurerm_kubernetes_cluster_node_pool"
AKS_MODULE = "Azure/aks/azurerm"
IN_DOUBT = (
    "The plan fits several root configurations, and the edit changes them all: choose one with --var-file."
)


def in_doubt(context: Context, shown: list[Instance]) -> list[Instance]:
    """Of the instances that a plan seems to show, those of configurations that it cannot tell apart."""
    doubtful = [instance for instance in shown if context.evidence.is_ambiguous(instance)]
    return doubtful if len({instance.scope.config for instance in doubtful}) > 1 else []


def clusters_of(pool: Instance) -> list[Instance]:
    """Those that a pool resource may belong to."""
    return [found for option in pool["kubernetes_cluster_id"].options() if (found := option.target(CLUSTER))]


class Pools:
    """For each cluster: its default pool, and the pool resources that point to it."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._separate: dict[Instance, list[Instance]] | None = None

    def of(self, cluster: Instance) -> list[ResolvedBlock]:
        if self._separate is None:
            self._separate = {}
            for resource in self._workspace.resources(NODE_POOL):
                for pool in resource.instances:
                    for owner in clusters_of(pool):
                        self._separate.setdefault(owner, []).append(pool)
        return [*cluster.nested("default_node_pool")[:1], *self._separate.get(cluster, ())]
