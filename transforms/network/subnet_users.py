"""The resources that make Azure add the storage endpoint to a subnet, and the subnets that they use."""

from collections.abc import Iterator
from dataclasses import dataclass

from codemod import Context, Instance, ResolvedBlock, Step, Value, conditions
from transforms.azure.azapi_forms import as_azurerm, target_of
from transforms.kubernetes.clusters import Pools, clusters_in

SUBNET = "azurerm_subnet"
POSTGRESQL = "azurerm_postgresql_flexible_server"
DRIVER = "blob_driver_enabled"


@dataclass(eq=False, repr=False, slots=True)
class SubnetUse:
    """An argument that names a subnet."""

    # The cluster or the server.
    user: Instance
    body: ResolvedBlock
    name: str
    # Whether it adds the endpoint. None where the files do not tell.
    adds: bool | None

    @property
    def is_cluster(self) -> bool:
        return self.user.type != POSTGRESQL

    @property
    def value(self) -> Value:
        return self.body[self.name]

    @property
    def candidates(self) -> list[Instance]:
        """The subnets that it may name, managed or looked up."""
        return list(
            dict.fromkeys(found for option in self.value.options() if (found := target_of(option, SUBNET)))
        )

    @property
    def subnet(self) -> Instance | None:
        """The one managed subnet that it may name."""
        managed = [candidate for candidate in self.candidates if not candidate.is_data]
        return managed[0] if len(managed) == 1 else None

    @property
    def is_certain(self) -> bool:
        options = [option for option in self.value.options() if not option.is_null]
        return self.adds is True and len(options) == 1

    def chain(self) -> tuple[Step, ...]:
        instance = self.body.instance
        named = [option for option in self.value.options() if target_of(option, SUBNET)]
        value = named[0] if len(named) == 1 else self.value
        if not instance.editable:
            return value.chain(self.name, instance.owner.expression(self.name))
        return self.body.chain(self.name, value)


def cluster_uses(context: Context) -> Iterator[SubnetUse]:
    pools = Pools(context.workspace)
    for resource in clusters_in(context):
        drivers = {cluster: blob_driver(cluster) for cluster in resource.instances}
        if all(on is False for on in drivers.values()):
            context.skip(resource.block, "the blob driver is off")
        # A plan may show what the files do not: the file driver adds the endpoint too.
        for cluster in (found for found, on in drivers.items() if on is not False or context.evidence.plans):
            for pool in pools.of(cluster):
                for name in ("vnet_subnet_id", "pod_subnet_id"):
                    if pool.attribute(name) and not pool[name].is_null:
                        yield SubnetUse(cluster, pool, name, drivers[cluster])


def server_uses(context: Context) -> Iterator[SubnetUse]:
    for resource in context.resources(POSTGRESQL):
        for server in resource.instances:
            if not server["delegated_subnet_id"].is_null:
                yield SubnetUse(server, server, "delegated_subnet_id", True)


def blob_driver(cluster: Instance) -> bool | None:
    profile = as_azurerm(cluster).first("storage_profile")
    if profile is None or not profile.attribute(DRIVER):
        return False
    on = profile[DRIVER].truth
    return None if on and not conditions.switch_of(profile).known else on
