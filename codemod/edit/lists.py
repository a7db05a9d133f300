"""Edits of a list's items. Positions are those of the original list."""

from dataclasses import replace

from codemod.edit.code import read_expression
from codemod.edit.errors import Conflict, EditError
from codemod.edit.expressions import native
from codemod.edit.json_code import JsonStyle
from codemod.edit.layout import make_room
from codemod.edit.lines import essence_of
from codemod.edit.listing import Listing
from codemod.edit.piece import Piece
from codemod.syntax import Expression, Site, Template, Tuple


def append(piece: Piece, node: Tuple, code: str) -> None:
    listing, wanted = Listing.of(piece.page, node), read_expression(code)
    code = native(piece.page, code, inline=listing.is_inline and bool(node.items))
    words = essence_of(code, piece.page.style.is_json)
    if any(_is_same(piece, item, wanted, words) for item in node.items):
        return
    tall_style = piece.page.style.is_json and not node.items and JsonStyle(piece.page).tall_lists
    if listing.can_open and ("\n" in code or tall_style):
        node = open_list(piece, node)
    piece.splice(Listing.of(piece.page, node).appended(code))


def open_list(piece: Piece, node: Tuple) -> Tuple:
    node = make_room(piece, node)
    return piece.rearrange(Listing.of(piece.page, node).opened(), node)


def _is_same(piece: Piece, item: Expression, wanted: Expression, words: tuple[str, ...]) -> bool:
    if isinstance(item, Template) and isinstance(wanted, Template) and wanted.literal is not None:
        return item.literal == wanted.literal
    return piece.page.essence(item) == words


def remove_item(piece: Piece, site: Site[Tuple], position: int | str) -> None:
    if not isinstance(position, int) or not 0 <= position < len(site.node.items):
        raise EditError(f"the list has no item at position {position!r}")
    node = piece.find(site)
    index = _present_positions(piece, site, node).get(position)
    if index is not None:
        piece.require_untouched(node.items[index])
        piece.splice(Listing.of(piece.page, node).removed(index))


def reorder(piece: Piece, site: Site[Tuple], order: tuple[int, ...]) -> None:
    """Items that were removed since are skipped, and items that were added keep their places."""
    if sorted(order) != list(range(len(site.node.items))):
        raise EditError(f"the new order must name each of the list's {len(site.node.items)} positions once")
    if site.node.start in piece.history.ordered:
        raise Conflict("an earlier edit has given this list another order")
    piece.history = replace(piece.history, ordered=piece.history.ordered | {site.node.start})
    node = piece.find(site)
    present = _present_positions(piece, site, node)
    moves = dict(
        zip(sorted(present.values()), (present[old] for old in order if old in present), strict=True)
    )
    piece.splice(Listing.of(piece.page, node).reordered([moves.get(i, i) for i in range(len(node.items))]))


def _present_positions(piece: Piece, site: Site[Tuple], node: Tuple) -> dict[int, int]:
    """From the original position of each item that is left, to its present one."""
    starts = {item.start: position for position, item in enumerate(site.node.items)}
    return {
        starts[origin]: index
        for index, item in enumerate(node.items)
        for origin in piece.origins_in(item)
        if origin in starts
    }
