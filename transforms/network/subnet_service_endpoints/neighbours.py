"""Subnets that bear on a cluster though it does not name them."""

from functools import cached_property

from codemod import Instance, Workspace
from transforms.azure.azapi_forms import AZAPI, instances_of, is_azapi, target_of
from transforms.network.subnet_users import SUBNET

NETWORK = "azurerm_virtual_network"


class Neighbours:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    @cached_property
    def _subnets(self) -> list[Instance]:
        return instances_of(self._workspace, SUBNET, AZAPI)

    @cached_property
    def _by_network(self) -> dict[object, list[Instance]]:
        networks: dict[object, list[Instance]] = {}
        for subnet in self._subnets:
            networks.setdefault(_network(subnet), []).append(subnet)
        return networks

    def in_network_of(self, subnet: Instance) -> list[Instance]:
        return self._by_network.get(_network(subnet), [])

    def probable_owner(self, lookup: Instance) -> Instance | None:
        """The managed subnet that a data source seems to read."""
        name, network = lookup["name"].string, network_name(lookup)
        if not name:
            return None
        for subnet in self._subnets:
            if subnet["name"].string == name and network_name(subnet) in (network, None):
                return subnet
        return None


def network_name(subnet: Instance) -> str | None:
    if not is_azapi(subnet):
        return subnet["virtual_network_name"].string
    network = target_of(subnet["parent_id"], NETWORK)
    return (
        network["name"].string if network else (subnet["parent_id"].string or "").rpartition("/")[2] or None
    )


def _network(subnet: Instance) -> object:
    if is_azapi(subnet):
        id_ = subnet["parent_id"]
        return target_of(id_, NETWORK) or (
            (subnet.scope.config, id_.string.lower()) if id_.string else subnet
        )
    name = subnet["virtual_network_name"]
    managed = target_of(name, NETWORK, "name")
    if managed and not managed.is_data:
        return managed
    return (subnet.scope.config, name.string, subnet["resource_group_name"].string) if name.string else subnet
