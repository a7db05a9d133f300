"""Merges paths into `ignore_changes`."""

from collections.abc import Sequence
from itertools import pairwise

from codemod.edit.bodies import insert_block, set_attribute
from codemod.edit.comments import comment_of
from codemod.edit.errors import EditError
from codemod.edit.layout import make_room
from codemod.edit.listing import Listing
from codemod.edit.lists import append, open_list
from codemod.edit.piece import Piece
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


def ignore_changes(piece: Piece, site: Site[Block], paths: Sequence[AttributePath], reason: str) -> None:
    if () in paths:
        raise EditError("an empty path cannot be ignored")
    block = piece.find(site)
    value = _value(block)
    if isinstance(value, Variable) and value.name == "all":
        return
    missing = _missing(_listed(value) if value else [], paths)
    if not missing:
        return
    comment = comment_of(reason)
    if isinstance(value, Tuple) and comment:
        _append_explained(piece, site, missing, comment)
    elif isinstance(value, Tuple):
        if _outgrows_line(piece, value, missing):
            open_list(piece, value)
        for code in missing:
            append(piece, _present_list(piece, site), code)
    elif lifecycle := _lifecycle(block):
        set_attribute(piece, lifecycle, ["ignore_changes"], _list(missing, comment, ""))
    else:
        insert_block(piece, block, f"lifecycle {{\n  ignore_changes = {_list(missing, comment, '  ')}\n}}")


def _append_explained(piece: Piece, site: Site[Block], codes: Sequence[str], comment: str) -> None:
    """The paths go under the comment, which the list may have already."""
    make_room(piece, _present_list(piece, site))
    piece.splice(Listing.of(piece.page, _present_list(piece, site)).with_room_for_lines())
    page, node = piece.page, _present_list(piece, site)
    headings = [each for each in page.comments_in(node.start, node.end) if page.starts_line(each.start)]
    own = next((each for each in headings if each.text.rstrip() == comment), None)
    if own and (offset := _end_of_group(Listing.of(page, node), own)):
        lines = "\n".join(f"{code}," for code in codes)
        piece.splice([page.new_lines(offset, lines, page.indent(own.start))])
        return
    for code in codes:
        append(piece, _present_list(piece, site), code)
    if not own:
        page, first = piece.page, _present_list(piece, site).items[len(node.items)]
        piece.splice([page.new_lines(page.line(first.start).start, comment, page.indent(first.start))])


def _end_of_group(listing: Listing, heading: Token) -> int | None:
    """Where the items under a comment end, if another comment or paragraph of items follows."""
    page = listing.page
    for index, (item, following) in enumerate(pairwise(listing.items)):
        comma = listing.comma_after(index)
        if item.start > heading.start and comma and page.row(following.start) > page.row(comma.start) + 1:
            return page.line(comma.start).next
    return None


def _present_list(piece: Piece, site: Site[Block]) -> Tuple:
    value = _value(piece.find(site))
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


def _outgrows_line(piece: Piece, value: Tuple, missing: list[str]) -> bool:
    """Someone's one-line list stays so for as long as the line can be read."""
    if not Listing.of(piece.page, value).can_open:
        return False
    if piece.is_new(value) or not value.items:
        return not _is_short([*map(piece.text_of, value.items), *missing])
    return value.end - piece.page.line(value.start).start + len(", ".join(["", *missing])) > _LONG_LINE
