"""Edits the code that reads an argument which goes, or an attribute whose value changes."""

import re

from codemod import syntax
from codemod.edit import Edit, RemoveIgnored, RenameIgnored, RenameStep, Replace, operand
from codemod.rules.context import Context
from codemod.rules.finding import Refusal
from codemod.rules.ids.places import varies
from codemod.rules.ids.table import IdRow
from codemod.syntax import Node, Site
from codemod.terraform import Declaration
from codemod.terraform.analysis.attribute_references import ignores
from codemod.terraform.analysis.readers import Use, UseKind, readers


def ignored_edits(block: Declaration, row: IdRow) -> list[Edit]:
    edits: list[Edit] = []
    for layer in block.sites:
        named = [old for old in row.old if ignores(layer, (old,))]
        edits += [RenameIgnored(layer, (old,), (row.new,)) for old in named[:1]]
        edits += [RemoveIgnored(layer, (old,)) for old in named[1:]]
    return edits


def old_argument_edits(context: Context, block: Declaration, row: IdRow) -> list[Edit]:
    """Raises Refusal."""
    edits: list[Edit] = []
    for old in row.old:
        uses = context.references(block, old)
        if uses.shared:
            raise Refusal(f"{uses.shared[0].place} reads {old} of this and of some other object")
        edits += [_reader_edit(site, block, row, old) for site in uses.found]
    return edits


def _reader_edit(site: Site[Node], block: Declaration, row: IdRow, old: str) -> Edit:
    node, given = site.node, block.expression(old)
    if isinstance(node, syntax.GetAttr | syntax.Index):
        target = site.at(node.target).text
        # Unlike a part of the id, this is known before the object exists.
        is_plain = given and not varies(given.text) and not given.is_multiline and len(block.sites) == 1
        if given and is_plain and target == block.address and site.path.parent == block.module.folder:
            return Replace(site.at(node), operand(given.text))
        if old in row.segments:
            return Replace(site.at(node), f'split("/", {target}.{row.new})[{row.segments[old]}]')
    if isinstance(node, syntax.Splat) and node.steps == (old,) and old in row.segments:
        ids = f"{site.at(node.target).text}[*].{row.new}"
        return Replace(site.at(node), f'[for id in {ids} : split("/", id)[{row.segments[old]}]]')
    raise Refusal(f"{site.place} reads {old}")


def changing_edits(context: Context, block: Declaration, row: IdRow) -> tuple[list[Edit], list[str]]:
    """The edits that keep each reader's value, and the attributes that get a new value out of sight.

    An output that no code in sight reads goes on giving the attribute that it names. Raises Refusal.
    """
    edits: list[Edit] = []
    unseen = []
    for attribute, keeper in row.changing.items():
        uses = context.references(block, attribute)
        if not (uses.found or uses.shared):
            continue
        ends = readers(context.workspace, block, (attribute,)).uses
        following = [end.site for end in ends if ".".join(end.names) in row.following]
        ends = [end for end in ends if end.site not in following]
        if attribute == "id" and all(map(_is_plain_output, ends)):
            unseen += [attribute] * bool(ends)
            continue
        is_alike = all(each.attribute(row.old[0]) and not each.attribute(row.new) for each in uses.blocks)
        if not keeper or uses.shared or not is_alike:
            raise Refusal(
                f"its {attribute} changes its form, and {(*uses.shared, *uses.found)[0].place} reads it"
            )
        sites = (site for site in uses.found if not any(each.holds(site) for each in following))
        edits += [RenameStep(site, keeper, attribute) for site in sites]
    return edits, unseen


def _is_plain_output(end: Use) -> bool:
    """One whose name promises a URL has to go on giving that."""
    is_url = end.holder is not None and re.search("ur[il]|endpoint|path", end.holder.name) is not None
    return end.kind in (UseKind.OUTPUT, UseKind.TEST) and not is_url
