"""The azapi form of an Azure resource, read under the names that azurerm gives its arguments.

azapi drifts otherwise than azurerm does, so a rule sees these forms only if it asks for them.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from codemod import (
    AttributePath,
    Instance,
    Refusal,
    ResolvedBlock,
    Resource,
    Site,
    Value,
    Workspace,
    format_path,
    syntax,
)
from codemod.rules import Equality, encoded, entry_alone, may_hold

AZAPI = "azapi_resource"
# Changes some properties of a resource that another block makes.
UPDATE = "azapi_update_resource"
BODY = "body"
PROPERTIES = "properties"


@dataclass(frozen=True, slots=True)
class Members:
    """For each argument and nested block of azurerm, its dotted path in an object of Azure's API."""

    arguments: Mapping[str, str]
    blocks: Mapping[str, tuple[str, Members]] = field(default_factory=dict)


_POOL = Members(
    {
        "auto_scaling_enabled": "enableAutoScaling",
        "node_count": "count",
        "orchestrator_version": "orchestratorVersion",
        "pod_subnet_id": "podSubnetID",
        "vnet_subnet_id": "vnetSubnetID",
    }
)
_NETWORK_PROFILE = Members({"network_plugin": "networkPlugin", "outbound_type": "outboundType"})
_CLUSTER = Members(
    {
        "automatic_upgrade_channel": "autoUpgradeProfile.upgradeChannel",
        "kubernetes_version": "kubernetesVersion",
    },
    {
        # A list, which may hold further pools.
        "default_node_pool": ("agentPoolProfiles", _POOL),
        "network_profile": ("networkProfile", _NETWORK_PROFILE),
        "storage_profile": ("storageProfile", Members({"blob_driver_enabled": "blobCSIDriver.enabled"})),
    },
)
_SUBNET = Members(
    {
        "nat_gateway": "natGateway",
        "network_security_group": "networkSecurityGroup",
        "route_table": "routeTable",
        "service_endpoints": "serviceEndpoints",
    }
)
# By the type in Azure's API, in lower case.
FORMS: Mapping[str, tuple[str, Members]] = {
    "microsoft.containerservice/managedclusters": ("azurerm_kubernetes_cluster", _CLUSTER),
    "microsoft.containerservice/managedclusters/agentpools": ("azurerm_kubernetes_cluster_node_pool", _POOL),
    "microsoft.network/virtualnetworks": ("azurerm_virtual_network", Members({})),
    "microsoft.network/virtualnetworks/subnets": ("azurerm_subnet", _SUBNET),
}


class AzapiForm(ResolvedBlock):
    """An object in a body. It has the real instance and the real path, and only its names are azurerm's."""

    def __init__(self, instance: Instance, path: AttributePath, value: Value, members: Members) -> None:
        super().__init__(
            instance,
            path,
            instance.sites,
            instance.names,
            certain=instance.certain,
            disabled=instance.disabled,
        )
        self._value = value
        self.members = members

    def __getitem__(self, name: str) -> Value:
        if name not in self._values:
            found = _below(self._value, self.members.arguments[name])
            self._values[name] = Value(None, inputs=(found,)) if found.failed else found
        return self._values[name]

    def has_only(self, *names: str) -> bool:
        """Whether it is seen to state no other property."""
        return self._value.known and self._value.entries.keys() <= {
            self.members.arguments.get(n) for n in names
        }

    def path_of(self, name: str) -> AttributePath:
        return (*self.path, *self.members.arguments[name].split("."))

    def attribute(self, name: str) -> Site[syntax.Attribute] | None:
        """The whole body, if it states the property."""
        dotted = self.members.arguments.get(name)
        is_stated = dotted and may_hold(self._value, dotted.partition(".")[0])
        return (
            self.instance.attribute(BODY)
            if is_stated and not _below(self._value, dotted or "").failed
            else None
        )

    def expression(self, name: str) -> Site[syntax.Expression] | None:
        """The property's own, if the body is written out as far as that."""
        site = self.instance.expression(BODY)
        for step in self.path_of(name)[1:] if name in self.members.arguments else ("",):
            site = site and _written(site, step)
        return site

    def nested(self, wanted: str, *, disabled: bool = False) -> list[ResolvedBlock]:
        """With `disabled`, an object that the body lacks yields a stand-in."""
        key, members = self.members.blocks.get(wanted, ("", self.members))
        found = _below(self._value, key)
        path = (*self.path, key)
        if isinstance(found.data, list):
            return [
                AzapiForm(self.instance, (*path, at), each, members)
                for at, each in enumerate(found.elements())
            ]
        is_there = may_hold(self._value, key) and not found.is_null
        return [AzapiForm(self.instance, path, found, members)] if is_there or disabled else []


def _below(value: Value, dotted: str) -> Value:
    for key in dotted.split("."):
        value = entry_alone(value, key)
        # An unknown value that a filter drops if it is null is no less known for that.
        if len(options := list(value.options())) == 1 and not options[0].known:
            value = options[0]
    return value


def _written(site: Site[syntax.Expression], step: str | int) -> Site[syntax.Expression] | None:
    node = site.node
    if isinstance(node, syntax.Call) and node.name == "jsonencode" and len(node.arguments) == 1:
        node = node.arguments[0]
    if isinstance(node, syntax.Object):
        return next((site.at(item.value) for item in reversed(node.items) if item.name == step), None)
    if isinstance(node, syntax.Tuple) and isinstance(step, int) and step < len(node.items):
        return site.at(node.items[step])
    return None


def is_azapi(instance: Instance) -> bool:
    return instance.type in (AZAPI, UPDATE)


def _form_of(instance: Instance) -> tuple[str, Members] | None:
    """The API's release may be unknown, or one of several."""
    types = {(each.string or "").partition("@")[0].lower() for each in instance["type"].options()}
    return FORMS.get(types.pop()) if len(types) == 1 else None


def azurerm_type(instance: Instance) -> str:
    """Its own type, unless it is the azapi form of another."""
    form = _form_of(instance) if is_azapi(instance) else None
    return form[0] if form else instance.type


def as_azurerm(instance: Instance) -> ResolvedBlock:
    form = _form_of(instance) if is_azapi(instance) else None
    if form is None:
        return instance
    return AzapiForm(instance, (BODY, PROPERTIES), _below(_body(instance), PROPERTIES), form[1])


def _body(instance: Instance) -> Value:
    return encoded(instance[BODY]) or instance[BODY]


def path_of(body: ResolvedBlock, name: str) -> AttributePath:
    """As a plan and `ignore_changes` spell it."""
    return body.path_of(name) if isinstance(body, AzapiForm) else (*body.path, name)


def same_block(body: ResolvedBlock, other: Instance) -> ResolvedBlock:
    """The one at the same path in another instance of its block."""
    if not isinstance(body, AzapiForm):
        return other.locate((*body.path, ""))[0]
    value = _body(other)
    for step in body.path[1:]:
        items = value.elements() if isinstance(step, int) else []
        value = (
            _below(value, step)
            if isinstance(step, str)
            else items[step]
            if step < len(items)
            else Value(None)
        )
    return AzapiForm(other, body.path, value, body.members)


def in_any_form(resources: Iterable[Resource], type_: str) -> Iterator[Resource]:
    """Those instances of some blocks that are of an azurerm type, or are its azapi form."""
    for resource in resources:
        if found := tuple(each for each in resource.instances if azurerm_type(each) == type_):
            yield resource if found == resource.instances else Resource(resource.block, found)


def instances_of(workspace: Workspace, type_: str, *forms: str) -> list[Instance]:
    """Those of an azurerm type, and of its forms in these types of azapi."""
    resources = (resource for each in (type_, *forms) for resource in workspace.resources(each))
    return [instance for resource in in_any_form(resources, type_) for instance in resource.instances]


def target_of(value: Value, type_: str, attribute: str = "id") -> Instance | None:
    """As `Value.target`, in either form."""
    if found := value.target(type_, attribute=attribute):
        return found
    found = value.target(AZAPI, attribute=attribute)
    return found if found and azurerm_type(found) == type_ else None


def overlooks(body: ResolvedBlock, name: str) -> bool:
    """Whether no plan would show it if Azure changed an argument."""
    instance, path = body.instance, path_of(body, name)
    if instance.ignores(path) or not isinstance(body, AzapiForm):
        return instance.ignores(path)
    # azapi compares only what the body states.
    if not body.attribute(name) or (body[name].is_null and instance["ignore_null_property"].boolean):
        return True
    dotted = ".".join(map(str, path[1:]))
    ignored = (each.string for each in instance["ignore_body_changes"].elements())
    return any(f"{dotted}.".startswith(f"{each}.") for each in ignored)


def overlooks_new_items(body: AzapiForm, name: str) -> bool:
    """azapi can pass over the items that Azure adds to a list, if it has some to compare them with."""
    instance, dotted = body.instance, ".".join(map(str, body.path_of(name)[1:]))
    has_keys = dotted in instance["list_unique_id_property"].entries and not body[name].is_empty
    return has_keys and dotted in (instance["ignore_other_items_in_list"].strings or ())


def require_paths(instance: Instance) -> None:
    """Raises Refusal where `ignore_changes` could not name a property."""
    if is_azapi(instance) and instance.editable and encoded(instance[BODY]):
        raise Refusal("its body is a string of JSON, of which no part can be ignored")


def require_only(instance: Instance, edited: Workspace, paths: Iterable[AttributePath]) -> None:
    """Raises Refusal if an edit changes a body elsewhere. To the engine, all of a body is one argument."""
    later = edited.counterpart(instance)
    if later is None:
        raise Refusal(f"the edit may remove {instance.address}")
    wanted = [path[1:] for path in paths]
    if _may_replace(instance, wanted):
        raise Refusal(f"the replace_triggers_refs of {instance.address} may then replace it")
    for path in _differing(_body(instance), _body(later), (), Equality()):
        if not any(path[: len(each)] == each for each in wanted):
            name = format_path((BODY, *path))
            raise Refusal(f"its definition is also used by {name} of {instance.address}")


def _may_replace(instance: Instance, paths: list[AttributePath]) -> bool:
    """The triggers are JMESPath queries. Only a plain path is seen to lead elsewhere."""
    triggers = instance["replace_triggers_refs"]
    if triggers.strings is None or triggers.is_open:
        return True
    named = [[step for step in path if isinstance(step, str)] for path in paths]
    for query in triggers.strings:
        steps = re.sub(r"\[[\d*]*\]", "", query).split(".")
        is_plain = all(map(str.isidentifier, steps))
        if not is_plain or any(path[: len(steps)] == steps[: len(path)] for path in named):
            return True
    return False


def _differing(old: Value, new: Value, start: AttributePath, equality: Equality) -> Iterator[AttributePath]:
    for keys, had, has in equality.differing(old, new):
        path = (*start, *map(str, keys))
        if isinstance(had.data, list) and isinstance(has.data, list) and len(had.data) == len(has.data):
            for index, pair in enumerate(zip(had.data, has.data, strict=True)):
                yield from _differing(*pair, (*path, index), equality)
        else:
            yield path
