"""The `azapi` strategy: an update that a change of the version triggers, while the version is ignored."""

from codemod import (
    Edit,
    InsertAfter,
    InsertBlock,
    Instance,
    Refusal,
    Replace,
    ResolvedBlock,
    SetAttribute,
    new_block,
    quote,
    syntax,
    to_hcl,
    walk,
)
from codemod.rules import is_override
from transforms.kubernetes.kubernetes_version_pin.pins import Pinned, VersionPin, alias, version_parts

API_VERSION = "2024-09-01"
REQUIREMENT = to_hcl({"source": "Azure/azapi", "version": "~> 2.0"})


def updates(pinned: Pinned) -> list[Edit]:
    cluster = pinned.cluster
    if not cluster.scope.terraform_versions.may_be(">= 1.4"):
        raise Refusal("the azapi strategy needs Terraform 1.4")
    own = next((pin for pin in pinned.pins if pin.body is cluster), None)
    pins = {(pin.instance.declaration, pin.path): pin for pin in pinned.pins}.values()
    # The control plane goes first: a pool may not be ahead of it.
    edits = [edit for pin in pins for edit in _update(pinned, pin, own if pin is not own else None)]
    modules = {pin.instance.scope.module: pin.instance for pin in pins}
    return edits + [edit for instance in modules.values() for edit in _requirement(instance)]


def _name(pin: VersionPin) -> str:
    pool = "_pool" if pin.name == "orchestrator_version" and pin.body is pin.instance else ""
    return f"{pin.instance.declaration.name}{pool}_{pin.name}"


def _update(pinned: Pinned, pin: VersionPin, control_plane: VersionPin | None) -> list[Edit]:
    """A version that stands in the block itself moves to a local, so that one value drives all its uses."""
    site, name = pin.body.expression(pin.name), _name(pin)
    if site is None or site != pin.value.literal:
        return _insert(pin, _blocks(pin, _copied(pin.body, pin.name), control_plane))
    if pin.instance.scope.module.local(name):
        raise Refusal(f"local.{name} exists already")
    version = quote(alias(pin.value)) if pinned.can_shorten and pin.patch_versions else site.text
    blocks = [new_block("locals", {name: version}), *_blocks(pin, f"local.{name}", control_plane)]
    return [Replace(site, f"local.{name}"), *_insert(pin, blocks)]


def _insert(pin: VersionPin, blocks: list[str]) -> list[Edit]:
    return [InsertAfter(pin.instance.site, block) for block in blocks]


def _blocks(pin: VersionPin, version: str, control_plane: VersionPin | None) -> list[str]:
    instance, name = pin.instance, _name(pin)
    if instance.scope.module.declaration("resource", "azapi_update_resource", name):
        raise Refusal(f"azapi_update_resource.{name} exists already")
    meta = next((meta for meta in ("count", "for_each") if instance.attribute(meta)), None)
    repeat = {meta: _copied(instance, meta)} if meta else {}
    index = {None: "", "count": "[count.index]", "for_each": "[each.key]"}[meta]
    address = instance.declaration.address + index
    kind, key, target = "/agentPools", "orchestratorVersion", f"{address}.id"
    if pin.name == "kubernetes_version":
        kind, key = "", "kubernetesVersion"
    elif pin.body is not instance:
        target = f'"${{{address}.id}}/agentPools/${{{address}.default_node_pool[0].name}}"'
    body = f"{{ properties = {{ {key} = {version} }} }}"
    if not instance.scope.provider_versions("azapi").newest_is(">= 1.13"):
        body = f"jsonencode({body})"
    waits = control_plane is not None and control_plane.instance.scope is instance.scope
    order = (
        {"depends_on": f"[azapi_update_resource.{_name(control_plane)}]"} if control_plane and waits else {}
    )
    type_ = quote(f"Microsoft.ContainerService/managedClusters{kind}@{API_VERSION}")
    lifecycle = {"ignore_changes": "all", "replace_triggered_by": f"[terraform_data.{name}{index}]"}
    update = ({"type": type_, "resource_id": target, "body": body}, order, new_block("lifecycle", lifecycle))
    return [
        new_block(f'resource "terraform_data" "{name}"', repeat, {"input": version}),
        new_block(f'resource "azapi_update_resource" "{name}"', repeat, *update),
    ]


def _copied(body: ResolvedBlock, name: str) -> str:
    site = body.expression(name)
    assert site is not None
    used = {node.name for node in walk(site.node) if isinstance(node, syntax.Variable)}
    holds_version = any(isinstance(n, syntax.Template) and version_parts(n.literal) for n in walk(site.node))
    if site.is_multiline or holds_version or used & (body.names.keys() - {"each", "count"}):
        raise Refusal(f"its {name} cannot be copied into another resource")
    return site.text


def _requirement(instance: Instance) -> list[Edit]:
    module = instance.scope.module
    settings = [block for block in module.declarations("terraform") if not is_override(block.site.path)]
    lists = [site for block in settings for site in block.block_sites("required_providers")]
    if any(site.node.body.attribute("azapi") for site in lists):
        return []
    if lists:
        return [SetAttribute(lists[0], "azapi", REQUIREMENT)]
    required = new_block("required_providers", {"azapi": REQUIREMENT})
    if settings:
        return [InsertBlock(settings[0].site, required)]
    return [InsertBlock(instance.site.document, new_block("terraform", required))]
