"""Subnets that bear on a cluster though it does not name them."""

from functools import cached_property

from codemod import Instance, Workspace
from transforms.network.subnet_users import SUBNET


class Neighbours:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    @cached_property
    def _subnets(self) -> list[Instance]:
        return [subnet for resource in self._workspace.resources(SUBNET) for subnet in resource.instances]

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
        name, network = lookup["name"].string, lookup["virtual_network_name"].string
        if not name:
            return None
        for subnet in self._subnets:
            if subnet["name"].string == name and subnet["virtual_network_name"].string in (network, None):
                return subnet
        return None


def _network(subnet: Instance) -> object:
    name = subnet["virtual_network_name"]
    managed = name.target("azurerm_virtual_network", attribute="name")
    if managed and not managed.is_data:
        return managed
    return (subnet.scope.config, name.string, subnet["resource_group_name"].string) if name.string else subnet
