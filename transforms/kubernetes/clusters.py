"""A cluster's pools."""

from codemod import Body, Instance, Workspace

CLUSTER = "azurerm_kubernetes_cluster"
NODE_POOL = "azurerm_kubernetes_cluster_node_pool"


class Pools:
    """For each cluster: its default pool, and the pool resources that point to it."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._separate: dict[Instance, list[Instance]] | None = None

    def of(self, cluster: Instance) -> list[Body]:
        if self._separate is None:
            self._separate = {}
            for resource in self._workspace.resources(NODE_POOL):
                for pool in resource.instances:
                    for option in pool["kubernetes_cluster_id"].options():
                        if owner := option.target(CLUSTER):
                            self._separate.setdefault(owner, []).append(pool)
        return [*cluster.nested("default_node_pool")[:1], *self._separate.get(cluster, ())]
