"""Merges paths into `ignore_changes`."""

from collections.abc import Sequence
from itertools import pairwise

from codemod.edit.bodies import insert_block, set_attribute
from codemod.edit.collections import Listing, append, open_list
from codemod.edit.errors import EditError
from codemod.edit.region import Region
from codemod.edit.snippets import comment_of
from codemod.edit.whitespace import make_room
from codemod.syntax import (
    AttributePath,
    Block,
    Expression,
    Site,
    Token,
    Tuple,
    Variable,
    format_path,
    static_path,
)

_SHORT_LIST = 80
_LONG_LINE = 120


def ignore_changes(region: Region, site: Site[Block], paths: Sequence[AttributePath], reason: str) -> None:
    if () in paths:
        raise EditError("an empty path cannot be ignored")
    block = region.find(site)
    value = _value(block)
    if isinstance(value, Variable) and value.name == "all":
        return
    missing = _missing(_listed(value) if value else [], paths)
    if not missing:
        return
    comment = comment_of(reason)
    if isinstance(value, Tuple) and comment:
        _append_explained(region, site, missing, comment)
    elif isinstance(value, Tuple):
        if _outgrows_line(region, value, missing):
            open_list(region, value)
        for code in missing:
            append(region, _present_list(region, site), code)
    elif lifecycle := _lifecycle(block):
        set_attribute(region, lifecycle, ["ignore_changes"], _list(missing, comment, ""))
    else:
        insert_block(region, block, f"lifecycle {{\n  ignore_changes = {_list(missing, comment, '  ')}\n}}")


def _append_explained(region: Region, site: Site[Block], codes: Sequence[str], comment: str) -> None:
    """The paths go under the comment, which the list may have already."""
    make_room(region, _present_list(region, site))
    region.splice(Listing.of(region.layout, _present_list(region, site)).with_room_for_lines())
    layout, node = region.layout, _present_list(region, site)
    headings = [each for each in layout.comments_in(node.start, node.end) if layout.starts_line(each.start)]
    own = next((each for each in headings if each.text.rstrip() == comment), None)
    if own and (offset := _end_of_group(Listing.of(layout, node), own)):
        lines = "\n".join(f"{code}," for code in codes)
        region.splice([layout.new_lines(offset, lines, layout.indent(own.start))])
        return
    for code in codes:
        append(region, _present_list(region, site), code)
    if not own:
        layout, first = region.layout, _present_list(region, site).items[len(node.items)]
        region.splice([layout.new_lines(layout.line(first.start).start, comment, layout.indent(first.start))])


def _end_of_group(listing: Listing, heading: Token) -> int | None:
    """Where the items under a comment end, if another comment or paragraph of items follows."""
    layout = listing.layout
    for index, (item, following) in enumerate(pairwise(listing.items)):
        comma = listing.comma_after(index)
        if item.start > heading.start and comma and layout.row(following.start) > layout.row(comma.start) + 1:
            return layout.line(comma.start).next
    return None


def _present_list(region: Region, site: Site[Block]) -> Tuple:
    value = _value(region.find(site))
    assert isinstance(value, Tuple)
    return value


def _lifecycle(block: Block) -> Block | None:
    found = block.body.blocks("lifecycle")
    odd = any(each.labels == ("lifecycle",) for each in block.body.blocks("dynamic"))
    if len(found) > 1 or odd or block.body.attribute("lifecycle") or any(each.labels for each in found):
        raise EditError("lifecycle is not one plain block, so Terraform rejects this resource")
    return found[0] if found else None


def _value(block: Block) -> Expression | None:
    lifecycle = _lifecycle(block)
    attribute = lifecycle.body.attribute("ignore_changes") if lifecycle else None
    return attribute.value if attribute else None


def _listed(value: Expression) -> list[AttributePath]:
    if not isinstance(value, Tuple):
        raise EditError("ignore_changes is not a static list, so Terraform rejects it")
    paths = [path for item in value.items if (path := static_path(item)) is not None]
    if len(paths) < len(value.items) or ("all",) in paths:
        raise EditError("ignore_changes has an item that is not an attribute's path, so Terraform rejects it")
    return paths


def _missing(listed: list[AttributePath], paths: Sequence[AttributePath]) -> list[str]:
    """The code of each path that no other path covers."""
    return [
        format_path(path)
        for path in dict.fromkeys(paths)
        if path not in listed
        and not any(other != path and path[: len(other)] == other for other in (*listed, *paths))
    ]


def _is_short(codes: Sequence[str]) -> bool:
    return len(codes) <= 2 and len(", ".join(codes)) <= _SHORT_LIST


def _list(codes: Sequence[str], comment: str, indent: str) -> str:
    if _is_short(codes) and not comment:
        return f"[{', '.join(codes)}]"
    lines = filter(None, [comment, *(f"{code}," for code in codes)])
    return "".join(["[\n", *(f"{indent}  {line}\n" for line in lines), indent, "]"])


def _outgrows_line(region: Region, value: Tuple, missing: list[str]) -> bool:
    """Someone's one-line list stays so for as long as the line can be read."""
    if not Listing.of(region.layout, value).can_open:
        return False
    if region.is_new(value) or not value.items:
        return not _is_short([*map(region.text_of, value.items), *missing])
    return value.end - region.layout.line(value.start).start + len(", ".join(["", *missing])) > _LONG_LINE
