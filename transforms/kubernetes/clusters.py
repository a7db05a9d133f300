"""A cluster's pools, and which cluster a plan shows."""

from collections.abc import Iterator
from functools import cached_property

from codemod import Context, Instance, ResolvedBlock, Resource, Value, Workspace
from transforms.azure.azapi_forms import (
    AZAPI,
    UPDATE,
    AzapiForm,
    as_azurerm,
    azurerm_type,
    in_any_form,
    instances_of,
    is_azapi,
    target_of,
)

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


def clusters_in(context: Context) -> Iterator[Resource]:
    """Those of azurerm and of azapi."""
    return in_any_form(context.resources(CLUSTER, AZAPI), CLUSTER)


def clusters_of(block: Instance) -> list[Instance]:
    """Those that a pool resource may belong to, or that an update of azapi's may change."""
    if not is_azapi(block):
        return _targets(block["kubernetes_cluster_id"], CLUSTER)
    pools = _targets(block["resource_id"], NODE_POOL)
    return [
        *_targets(block["parent_id"], CLUSTER),
        *_targets(block["resource_id"], CLUSTER),
        *(cluster for pool in pools for cluster in clusters_of(pool)),
        *(_namesakes(block) if block.type == UPDATE else ()),
    ]


def _targets(id_: Value, type_: str) -> list[Instance]:
    return [found for option in id_.options() if (found := target_of(option, type_))]


def _namesakes(update: Instance) -> Iterator[Instance]:
    """An update may give the name and the parent that the cluster's own block gives."""
    for block in update.scope.module.of_type("resource", AZAPI):
        for other in update.scope.instances(block):
            if azurerm_type(other) == CLUSTER and all(
                _same(update[n], other[n]) for n in ("name", "parent_id")
            ):
                yield other


def _may_change(update: Instance, block: Instance) -> bool:
    """Of two blocks that belong to one cluster."""
    if update.attribute("resource_id"):
        return update["resource_id"].target() is block
    names = {update["name"].string, block["name"].string}
    return len(names) == 1 or None in names


def _same(one: Value, other: Value) -> bool:
    return one.data is other.data or (one.string is not None and one.string == other.string)


class Pools:
    """For each cluster: its default pool, and the pool resources that point to it."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def of(self, cluster: Instance) -> list[ResolvedBlock]:
        own = as_azurerm(cluster).nested("default_node_pool")
        return [*(own if is_azapi(cluster) else own[:1]), *self._separate.get(cluster, ())]

    def updates_of(self, cluster: Instance) -> list[ResolvedBlock]:
        """The updates by which azapi sets some of the cluster's own properties."""
        return self._updates.get(cluster, [])

    def undone_by(self, block: Instance, cluster: Instance) -> Iterator[Instance]:
        """The updates that set more than a version on a cluster or a pool that azapi sends whole."""
        for body in (*self.updates_of(cluster), *self.of(cluster)) if block.type == AZAPI else ():
            update = body.instance
            if update.type == UPDATE and azurerm_type(update) == azurerm_type(block):
                assert isinstance(body, AzapiForm)
                if _may_change(update, block) and not body.has_only(
                    "kubernetes_version", "orchestrator_version"
                ):
                    yield update

    @cached_property
    def _separate(self) -> dict[Instance, list[ResolvedBlock]]:
        return _by_cluster(instances_of(self._workspace, NODE_POOL, AZAPI, UPDATE))

    @cached_property
    def _updates(self) -> dict[Instance, list[ResolvedBlock]]:
        updates = in_any_form(self._workspace.resources(UPDATE), CLUSTER)
        return _by_cluster([update for resource in updates for update in resource.instances])


def _by_cluster(blocks: list[Instance]) -> dict[Instance, list[ResolvedBlock]]:
    found: dict[Instance, list[ResolvedBlock]] = {}
    for block in blocks:
        for cluster in dict.fromkeys(clusters_of(block)):
            found.setdefault(cluster, []).append(as_azurerm(block))
    return found
