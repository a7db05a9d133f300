"""Holds back additions to a list or an object, and makes them in one splice.

Each splice reads its whole region again, so many additions made singly would take quadratic time. One is
held back only after an earlier one has settled the layout, so that the result is the same either way.
"""

from dataclasses import replace

from codemod.edit import intents
from codemod.edit.bodies import content_of
from codemod.edit.collections import Listing, has_item, new_entry, stays_inline, values_of
from codemod.edit.errors import EditError
from codemod.edit.expressions import native
from codemod.edit.lifecycle import ignore_list, lines_under_comments, missing_paths
from codemod.edit.region import Addition, Region
from codemod.edit.snippets import comment_of, standalone
from codemod.edit.splices import Splice
from codemod.edit.text import normalize
from codemod.iteration import grouped
from codemod.syntax import Attribute, Block, Node, Object, Site, Tuple, format_path


def held_back(region: Region, edit: intents.Edit) -> Region | None:
    """The region with the edit among its additions. None if the edit has to be made at once."""
    if not region.is_edited or region.history.iterators:
        return None
    try:
        if isinstance(edit, intents.SetKey):
            new = _key(region, edit)
        elif isinstance(edit, intents.Append):
            new = _item(region, edit)
        else:
            new = _paths(region, edit) if isinstance(edit, intents.IgnoreChanges) else []
    except EditError:
        return None
    if not new or any("<<" in each.code for each in new):
        return None
    taken = {each.name for each in region.additions if each.holder == new[0].holder}
    if any(each.name in taken for each in new):
        return None
    return replace(region, additions=(*region.additions, *new))


def completed(region: Region) -> Region:
    """The region with its additions made."""
    if not region.additions:
        return region
    layout, groups = region.layout, grouped((each.holder, each) for each in region.additions)
    splices: list[Splice] = []
    for holder, group in groups.items():
        node = next(
            each
            for each in layout.nodes_at(holder)
            if each.start == holder and isinstance(each, Tuple | Object)
        )
        listing = Listing.of(layout, node)
        if group[0].comment is None:
            splices += listing.appended(*(each.code for each in group))
        else:
            splices += lines_under_comments(listing, [(each.comment or "", each.code) for each in group])
    region = replace(region, additions=())
    region.splice(splices)
    return region


def _has_grown(region: Region, node: Tuple | Object) -> bool:
    return (
        bool(node.items)
        and region.is_new(node.items[-1])
        and not region.layout.ends_in_heredoc(node.items[-1])
    )


def _key(region: Region, edit: intents.SetKey) -> list[Addition]:
    holder: Node | None = None
    if isinstance(target := edit.target, Site):
        holder = (
            content_of(region, target.at(target.node))
            if isinstance(target.node, Block)
            else region.find(target)
        )
    for depth, key in enumerate(edit.keys):
        if holder is not None and not isinstance(holder, Block | Object):
            break
        if isinstance(holder, Object):
            value = values_of(holder).get(key)
        else:
            items = region.layout.items if holder is None else holder.body.items
            named = (item for item in reversed(items) if isinstance(item, Attribute) and item.name == key)
            value = next((item.value for item in named), None)
        if value is not None:
            holder = value
            continue
        # Only an edit that is made at once finds that an earlier one has removed the key.
        if (
            not isinstance(holder, Object)
            or not _has_grown(region, holder)
            or (not depth and _had(target, key))
        ):
            break
        listing, code = Listing.of(region.layout, holder), standalone(edit.code)
        if listing.is_inline and "\n" in code:
            break
        entry = new_entry(listing, edit.keys[depth:], code, stays_inline(listing, holder))
        return [Addition(holder.start, key, entry)]
    return []


def _had(target: object, key: str) -> bool:
    node = target.node if isinstance(target, Site) else None
    return isinstance(node, Object) and key in values_of(node)


def _item(region: Region, edit: intents.Append) -> list[Addition]:
    node = region.find(edit.target)
    if not isinstance(node, Tuple) or not _has_grown(region, node) or has_item(region, node, edit.code):
        return []
    code = native(region.layout, edit.code, Listing.of(region.layout, node).is_inline)
    # An escape could spell a string that is held back already.
    if "\n" in code or "\\" in code or any(each.comment is not None for each in region.additions):
        return []
    return [Addition(node.start, normalize(code, region.layout.style.is_json), code)]


def _paths(region: Region, edit: intents.IgnoreChanges) -> list[Addition]:
    node = ignore_list(region.find(edit.target)) if isinstance(edit.target.node, Block) else None
    if not isinstance(node, Tuple) or not node.items or () in edit.paths:
        return []
    listing = Listing.of(region.layout, node)
    comma = listing.comma_after(len(node.items) - 1)
    if (
        not comma
        or not region.layout.starts_line(listing.closer)
        or any(each.comment is None for each in region.additions)
    ):
        return []
    waiting = [
        each.name for each in region.additions if each.holder == node.start and isinstance(each.name, tuple)
    ]
    paths, comment = missing_paths(node, edit.paths, waiting), comment_of(edit.reason)
    return [Addition(node.start, path, format_path(path), comment) for path in paths]
