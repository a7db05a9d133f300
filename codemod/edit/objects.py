"""Edits of an object's keys. The top level of a JSON file, given as None, is an object too."""

from collections.abc import Sequence

from codemod.edit.code import standalone
from codemod.edit.errors import EditError
from codemod.edit.expressions import native, replace_expression
from codemod.edit.json_code import JsonStyle
from codemod.edit.layout import make_room
from codemod.edit.listing import Listing
from codemod.edit.page import Page, lay
from codemod.edit.piece import Piece
from codemod.syntax import (
    Attribute,
    Expression,
    Literal,
    Node,
    Object,
    ObjectItem,
    Parenthesized,
    Template,
    quote,
)
from codemod.syntax.formatting import format_key


def set_key(piece: Piece, node: Object | None, keys: Sequence[str], code: str) -> None:
    listing = Listing.of(piece.page, node)
    if members := _named(listing.items, keys[0]):
        # Of two equal keys, the last one counts.
        set_within(piece, members[-1].value, keys, code)
    else:
        _add(piece, node, keys, standalone(code))


def set_within(piece: Piece, value: Expression, keys: Sequence[str], code: str) -> None:
    """Carry on into the value that the first key has."""
    inner = value
    while isinstance(inner, Parenthesized):
        inner = inner.expression
    if len(keys) > 1 and isinstance(inner, Object):
        set_key(piece, inner, keys[1:], code)
    elif len(keys) == 1 or (isinstance(inner, Literal) and inner.value is None):
        replace_expression(piece, value, nested(keys[1:], code))
    else:
        piece.require_untouched(value)
        raise EditError(f"{keys[0]} is not written as an object, so no key can be set in it")


def nested(keys: Sequence[str], code: str, inline: bool = False) -> str:
    """The objects that hold the code under the keys."""
    code = standalone(code)
    for key in reversed(keys):
        item = f"{format_key(key)} = {code}"
        code = f"{{ {item} }}" if inline else _braced(item)
    return code


def _braced(item: str) -> str:
    return "{\n  " + lay(item, "  ", "  ", "\n") + "\n}"


def _add(piece: Piece, node: Object | None, keys: Sequence[str], code: str) -> None:
    listing = Listing.of(piece.page, node)
    inline = _stays_inline(listing, node) and ("\n" not in code or piece.page.style.is_json)
    value = native(piece.page, nested(keys[1:], code, inline), inline)
    if not inline and listing.can_open:
        if node is None:
            piece.splice(listing.opened())
        else:
            node = make_room(piece, node)
            node = piece.rearrange(Listing.of(piece.page, node).opened(), node)
        listing = Listing.of(piece.page, node)
    piece.splice(listing.appended(_head(piece.page, listing.items, keys[0]) + value))


def _stays_inline(listing: Listing, node: Object | None) -> bool:
    """An empty object opens up, unless it shares its line with an object or a list around it."""
    if listing.items or node is None or not listing.is_inline:
        return listing.is_inline and bool(listing.items)
    page = listing.page
    return any(token.text in ("}", "]") for token in page.tokens_in(node.end, page.line(node.end).end))


def _head(page: Page, items: Sequence[Node], key: str) -> str:
    """The key and its separator, written as the neighbours are."""
    if page.style.is_json:
        style = JsonStyle(page)
        return style.string(key) + style.colon
    named = [item for item in items if isinstance(item, ObjectItem)]
    kinds = {type(item.key) for item in named} - {Parenthesized}
    name = quote(key) if kinds == {Template} else format_key(key)
    if not named or named[-1].equals.text == "=":
        return f"{name} = "
    return f"{name} : " if named[-1].equals.leading else f"{name}: "


def remove_key(piece: Piece, node: Object | None, key: str) -> None:
    """Remove the last item with that key."""
    listing = Listing.of(piece.page, node)
    if members := _named(listing.items, key):
        piece.require_untouched(members[-1])
        piece.splice(listing.removed(listing.items.index(members[-1])))


def _named(items: Sequence[Node], key: str) -> list[Attribute | ObjectItem]:
    return [item for item in items if isinstance(item, Attribute | ObjectItem) and item.name == key]
