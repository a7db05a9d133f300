"""Moves a parent's inline children into resources of their own, with `import` blocks."""

import re
from collections.abc import Sequence

from codemod import (
    Edit,
    InsertAfter,
    Instance,
    Refusal,
    Remove,
    ResolvedBlock,
    body_of,
    new_block,
    quote,
    syntax,
    walk,
)
from transforms.children.mixed_children.families import GROUP, VAULT, Family

_VAULT_CONTENTS = tuple(f"{VAULT}_{kind}" for kind in ("secret", "key", "certificate"))


def extract(family: Family, parent: Instance, standalone: Sequence[Instance]) -> list[Edit]:
    """Raises Refusal unless the result manages the very same objects."""
    if len(parent.sites) > 1 or not parent.editable:
        raise Refusal("the parent has an override, or lies inside a module that is not yours")
    if attribute := parent.attribute(family.inline):
        node = attribute.node.value
        if isinstance(node, syntax.Tuple) and not node.items:
            return [Remove(attribute)]
    _require_movable(family, parent)
    blocks = parent.nested(family.inline)
    taken = {found.name for found in parent.scope.module.of_type("resource", family.child)}
    edits: list[Edit] = [Remove(block.site) for block in blocks]
    for number, block in enumerate(blocks, 1):
        _require_plain(family, block, standalone)
        label = _label(parent, block["name"].string or str(number), taken)
        taken.add(label)
        edits.append(InsertAfter(parent.site, _resource(family, block, label)))
        edits.append(InsertAfter(parent.site, _import(family, block, label)))
    return edits


def _require_movable(family: Family, parent: Instance) -> None:
    siblings = parent.scope.workspace.siblings(parent)
    if not family.segment:
        raise Refusal(f"{family.child} cannot simply replace {family.inline}")
    if parent.attribute(family.inline):
        raise Refusal(f"{family.inline} is an expression, and not a series of blocks")
    if any(each.scope.call or each.scope.config.library for each in siblings):
        raise Refusal("an import block can stand only in a root module")
    if parent.declaration.repetition:
        raise Refusal("the parent has a count or a for_each")
    if any(site.node.type == "dynamic" for site in parent.block_sites(family.inline)):
        raise Refusal(f"{family.inline} is a dynamic block")
    if not parent.scope.terraform_versions.may_be(">= 1.6"):
        raise Refusal("an import block whose id is an expression needs Terraform 1.6")
    if family.parent == VAULT and any(
        parent.scope.module.of_type("resource", each) for each in _VAULT_CONTENTS
    ):
        raise Refusal("on a rebuild, the vault's contents would no longer wait for its policies")


def _require_plain(family: Family, block: ResolvedBlock, standalone: Sequence[Instance]) -> None:
    identity = block.expression(family.identity)
    if identity is None or block.block_types():
        raise Refusal(f"a {family.inline} block has no {family.identity}, or has blocks of its own")
    if any(isinstance(node, syntax.Template) and node.is_heredoc for node in walk(block.site.node)):
        raise Refusal(f"a {family.inline} block holds a heredoc")
    for name in block.attribute_names():
        value = block[name]
        if value.string == "" or (value.data == [] and family.parent != VAULT):
            raise Refusal(f"{name} is empty, which {family.child} may reject")
    for child in standalone:
        theirs, ours = child.expression(family.identity), block[family.identity].string
        if (theirs and theirs.text == identity.text) or (ours and ours == child[family.identity].string):
            raise Refusal(f"{child.address} defines one of the inline children a second time")


def _label(parent: Instance, name: str, taken: set[str]) -> str:
    label = f"{parent.declaration.name}_{re.sub(r'[^a-z0-9]+', '_', name.lower()).strip('_')}"
    while label in taken:
        label += "_inline"
    return label


def _resource(family: Family, block: ResolvedBlock, label: str) -> str:
    parent = block.instance
    address = parent.declaration.address
    links = {"provider": site.text} if (site := parent.expression("provider")) else {}
    if family.by_name:
        links[GROUP] = f"{address}.{GROUP}"
    links[family.link] = f"{address}.{'name' if family.by_name else 'id'}"
    return new_block(f'resource "{family.child}" "{label}"', links, body_of(block.site))


def _import(family: Family, block: ResolvedBlock, label: str) -> str:
    path = (
        f"${{{block.instance.declaration.address}.id}}/{family.segment}/{_in_string(block, family.identity)}"
    )
    if not block["application_id"].is_null:
        path += f"/applicationId/{_in_string(block, 'application_id')}"
    return new_block("import", {"to": f"{family.child}.{label}", "id": f'"{path}"'})


def _in_string(block: ResolvedBlock, name: str) -> str:
    site = block.expression(name)
    if site is None or site.is_multiline or block[name].is_sensitive:
        raise Refusal(f"{name} cannot be a part of an import id")
    literal = block.constant(name)
    return f"${{{site.text}}}" if literal is None else quote(literal)[1:-1]
