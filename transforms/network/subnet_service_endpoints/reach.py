"""Which subnets an id may stand for, as plain data that can be compared across root modules."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from codemod import Instance, Value
from codemod.rules import Scope
from transforms.azure.azapi_forms import azurerm_type, is_azapi, target_of
from transforms.network.subnet_users import SUBNET

NETWORK = "azurerm_virtual_network"
_GROUP = "azurerm_resource_group"
_STATES = ("terraform_remote_state", "tfe_outputs")
_DEPENDENCY_OUTPUT = r"([\w-]+)\s*=\s*dependency\.[\w-]+\.outputs\.([\w-]+)[ \t]*[,}#\r\n]"
# An input of a module that makes a network, and does not look one up.
_ADDRESSES = r"address_(?:space|prefix)|cidr|subnet_prefixes"

# The root modules that have an output of a name, each with its value.
Outputs = Callable[[str], list[tuple[Scope, Value]]]


class Reach(NamedTuple):
    """Names are in lower case. What is None may be anything."""

    group: str | None = None
    network: str | None = None
    subnet: str | None = None
    # The folder of the root that manages the network, and the network's address there.
    manager: tuple[Path, str] | None = None

    def meets(self, other: "Reach") -> bool:
        return all(not (ours and theirs) or ours == theirs for ours, theirs in zip(self, other, strict=True))


def reach_of(subnet: Instance) -> Reach:
    if is_azapi(subnet):
        parent = target_of(subnet["parent_id"], NETWORK)
        network = _of_network(parent) if parent else _written(subnet["parent_id"].string or "")
    else:
        network = reach_by_name(subnet["virtual_network_name"], subnet["resource_group_name"])
    return network._replace(subnet=_lower(subnet["name"]))


def _of_network(network: Instance) -> Reach:
    group = _lower(network["resource_group_name"])
    return Reach(group, _lower(network["name"]), None, _manager(network))


def reach_by_name(network: Value, group: Value) -> Reach:
    managed = target_of(network, NETWORK, "name")
    return Reach(_lower(group), _lower(network), None, _manager(managed))


def reaches(id_: Value, scope: Scope, outputs: Outputs, *, own: bool = True) -> Iterator[Reach]:
    """Of the id of a subnet, a network or a group. Without `own`, none for its root's own azurerm_subnet."""
    for option in id_.options():
        target = target_of(option, SUBNET) or target_of(option, NETWORK) or option.target(_GROUP)
        if option.is_null:
            yield from [Reach()] * option.is_open
        elif target and azurerm_type(target) == SUBNET:
            yield from [reach_of(target)] * (own or target.is_data or is_azapi(target))
        elif target and azurerm_type(target) == NETWORK:
            yield _of_network(target)
        elif target:
            yield Reach(_lower(target["name"]))
        elif option.string is not None:
            yield _written(option.string)
        elif values := _read_from_state(option, scope, outputs):
            yield from (each for root, value in values for each in reaches(value, root, lambda _: []))
        elif managers := _made_here(option, scope):
            yield from (Reach(manager=manager) for manager in managers if own)
        else:
            yield _written(option.origin.text.strip('"') if option.origin else "")


def _written(text: str) -> Reach:
    """The parts of an id that are written out."""
    group, network, subnet = (
        found[1].lower() if (found := re.search(rf"(?i)/{kind}/([\w.()-]+)(?:/|$)", text)) else None
        for kind in ("resourceGroups", "virtualNetworks", "subnets")
    )
    return Reach(group, network, subnet)


def _read_from_state(value: Value, scope: Scope, outputs: Outputs) -> list[tuple[Scope, Value]]:
    """Empty unless it is an output that root modules of the repository declare."""
    state: Instance | None = getattr(value.data, "instance", None)
    path: tuple[str | int, ...] = getattr(value.data, "path", ())
    if state and state.type in _STATES and len(path) > 1:
        name, keys = str(path[1]), path[2:]
    elif name := _dependency_output(value, scope):
        keys = ()
    else:
        return []
    values = outputs(name)
    for key in keys:
        values = [(root, each) for root, value in values for each in _entries(value, key)]
    return values


def _dependency_output(value: Value, scope: Scope) -> str:
    """The name of the output, if a Terragrunt unit passes just that as the input which gives the value."""
    if not scope.config.terragrunt or not value.trail or value.inputs:
        return ""
    unit = scope.workspace.document(scope.config.terragrunt[0])
    passed = re.findall(_DEPENDENCY_OUTPUT, unit.text if unit else "")
    names = {output for variable, output in passed if value.trail[-1].label == f"var.{variable}"}
    return names.pop() if len(names) == 1 else ""


def _entries(value: Value, key: str | int) -> list[Value]:
    if isinstance(key, int) and isinstance(value.data, list):
        return value.elements()[key : key + 1]
    if key in value.entries:
        return [value.entries[str(key)].inside(value)]
    return [] if isinstance(value.data, dict | list) else [Value("")]


def _made_here(value: Value, scope: Scope) -> list[tuple[Path, str]]:
    """The networks of its own root that an id comes from, if it can come from nowhere else."""
    home, managers = scope.config.home, []
    for step in (step for part in value.parts() for step in part.trail):
        source = step.instance
        if step.open or (source and source.is_data and source.type in (SUBNET, NETWORK, *_STATES)):
            return []
        if source and source.type in (SUBNET, NETWORK):
            managers.append((source.type == SUBNET and reach_of(source).manager) or (home, source.address))
        elif (name := re.match(r"module\.([\w-]+)", step.label)) and step.site:
            holder = scope.workspace.flow.holder(step.site)
            call = holder and holder.module.declaration("module", name[1])
            if call and not scope.workspace.calls.callee(call)[0] and re.search(_ADDRESSES, call.text):
                managers.append((home, call.address))
    return managers


def _manager(network: Instance | None) -> tuple[Path, str] | None:
    return (network.scope.config.home, network.address) if network and not network.is_data else None


def _lower(value: Value) -> str | None:
    """A library's callers may pass any name."""
    return value.string.lower() if value.string and not value.is_open else None
