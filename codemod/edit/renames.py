"""Gives a new name to an argument, a block, a key, a label or a step of a reference."""

from collections.abc import Sequence
from dataclasses import replace

from codemod.edit.alignment import keeping_column
from codemod.edit.bodies import variables_in
from codemod.edit.errors import Conflict, EditError
from codemod.edit.json_code import JsonStyle
from codemod.edit.region import Region
from codemod.edit.splices import Splice
from codemod.edit.text import kind_of
from codemod.syntax import (
    Attribute,
    Block,
    Call,
    GetAttr,
    Index,
    Node,
    Object,
    ObjectItem,
    Site,
    Splat,
    Template,
    Token,
    format_key,
    is_identifier,
    quote,
)


def rename(region: Region, site: Site[Node], name: str) -> None:
    if isinstance(site.node, Block):
        _rename_block(region, site.at(site.node), name)
    elif isinstance(site.node, Attribute | ObjectItem) and site.node.name is not None:
        _rename_pair(region, site.at(site.node), name)
    else:
        raise EditError("only an argument, a nested block or a plain key can be renamed")


def _rename_pair(region: Region, site: Site[Attribute | ObjectItem], name: str) -> None:
    layout, pair = region.layout, region.find(site)
    if pair.name == name:
        return
    if pair.name != site.node.name:
        raise Conflict(f"an earlier edit has given {site.node.name} another name")
    for other in _siblings(region, pair):
        own = other.name if isinstance(other, ObjectItem) else kind_of(other)
        if other is not pair and own == pair.name:
            raise EditError(f"{own} is written twice here")
        if own == name:
            raise _taken(region, other, name)
    key = pair.elements[0]
    if layout.style.is_json:
        text = JsonStyle(layout).string(name)
    elif isinstance(pair, ObjectItem):
        text = quote(name) if isinstance(key, Template) else format_key(name)
    else:
        text = identifier(name)
    region.history = region.history.claiming(site.node.start, site.node.elements[0].end, (name,))
    region.splice(keeping_column(layout, Splice(key.start, key.end, text)))


def _rename_block(region: Region, site: Site[Block], name: str) -> None:
    block, old = region.find(site), site.node.kind
    if block in region.layout.items:
        raise EditError("the type of a top-level block cannot be renamed, only its labels")
    if block.kind == identifier(name):
        return
    if block.kind != old:
        raise Conflict(f"an earlier edit has given {old} another name")
    for other in _siblings(region, block):
        if isinstance(other, Attribute) and other.name == name:
            raise _taken(region, other, name)
    if block.type != "dynamic":
        region.splice([Splice(block.start, block.header[0].end, name)])
        return
    layout, for_each = region.layout, block.body.attribute("for_each")
    if for_each is None or not block.labels:
        raise EditError("a dynamic block needs a label and a for_each")
    splices = [_relabelled(block.header[1], name)]
    if not block.body.attribute("iterator"):
        # The iterator is named after the block. Its uses stay, and it must hide no other name.
        if any(variables_in(content) & {old, name} for content in block.body.blocks()):
            offset = layout.line(for_each.end).next
            splices.append(layout.new_lines(offset, f"iterator = {old}", layout.indent(for_each.start)))
        else:
            changed = {(site.node.start, site.node.end, each) for each in (old, name)}
            region.history = replace(region.history, iterators=region.history.iterators | changed)
    region.splice(splices)


def _siblings(region: Region, item: Node) -> Sequence[Attribute | Block | ObjectItem]:
    found: Sequence[Attribute | Block | ObjectItem] = region.layout.items
    for node in region.layout.nodes_at(item.start):
        if node is item:
            break
        if isinstance(node, Block | Object):
            found = node.items if isinstance(node, Object) else node.body.items
    return found


def _taken(region: Region, holder: Node, name: str) -> EditError:
    return (Conflict if region.origins[holder.start] < 0 else EditError)(f"{name} is set here already")


def identifier(name: str) -> str:
    if not is_identifier(name):
        raise EditError(f"{name!r} is not a valid name")
    return name


def new_labels(block: Block, type: str | None, name: str | None) -> tuple[str, ...]:
    if block.type == "dynamic":
        raise EditError("the label of a dynamic block is its type, so rename the block")
    if not block.labels or (type is not None and len(block.labels) != 2):
        raise EditError(f"a {block.type} block has no such label")
    *first, last = block.labels
    return *(first if type is None else [identifier(type)]), last if name is None else identifier(name)


def relabel(region: Region, site: Site[Block], type: str | None, name: str | None) -> None:
    labels, block = new_labels(site.node, type, name), region.find(site)
    if block.labels not in (site.node.labels, labels):
        raise Conflict("an earlier edit has given this block other labels")
    pairs = zip(block.header[1:], block.labels, labels, strict=True)
    region.splice([_relabelled(token, new) for token, old, new in pairs if old != new])


def _relabelled(label: Token, name: str) -> Splice:
    return Splice(label.start, label.end, quote(name) if label.kind == "STRING" else name)


def rename_step(region: Region, site: Site[Node], name: str, old: str) -> None:
    steps = named_steps(site.node)
    places = [index for index, (own, _) in enumerate(steps) if own == old or not old]
    if not places:
        raise EditError(f"this reference has no step that is written as {old or 'a name'}")
    if len(places) > 1:
        raise EditError("it is not clear which step of this reference is meant")
    present = named_steps(region.find(site))
    if len(present) != len(steps) or present[places[0]][0] not in (steps[places[0]][0], name):
        raise Conflict("an earlier edit has changed this step in another way")
    region.splice([respelled(present[places[0]][1], name)])


def named_steps(node: Node) -> list[tuple[str, Token | Template]]:
    """Each name that a node itself selects, and where it is written."""
    parts: Sequence[Node | Token] = ()
    if isinstance(node, GetAttr | Index | Splat):
        parts = node.elements[1:]
    elif isinstance(node, Call) and node.name.removeprefix("core::") == "lookup":
        parts = node.arguments[1:2]
    steps: list[tuple[str, Token | Template]] = []
    for part in parts:
        if isinstance(part, Template) and part.literal is not None and not part.is_heredoc:
            steps.append((part.literal, part))
        elif isinstance(part, Token) and is_identifier(part.text):
            steps.append((part.text, part))
    return steps


def respelled(step: Token | Template, name: str) -> Splice:
    text = quote(name) if isinstance(step, Template) else identifier(name)
    return Splice(step.start, step.end, text, keeps_end=True)
