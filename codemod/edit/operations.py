"""Carries out an intent on the piece that holds its target."""

from collections.abc import Sequence
from dataclasses import fields
from typing import TypeVar, assert_never

from codemod.edit import intents
from codemod.edit.bodies import insert_after, insert_block, set_attribute
from codemod.edit.dynamic import content_of, refuse_capture, wrap_dynamic
from codemod.edit.errors import Conflict, EditError
from codemod.edit.expressions import native, replace_expression, surround
from codemod.edit.focus import members
from codemod.edit.layout import erased
from codemod.edit.lifecycle import ignore_changes
from codemod.edit.lines import essence_of
from codemod.edit.lists import append, remove_item, reorder
from codemod.edit.objects import remove_key, set_key
from codemod.edit.piece import Piece
from codemod.syntax import Attribute, Block, Document, Expression, Node, Object, ObjectItem, Site, Tuple

_Node = TypeVar("_Node", bound=Node)


def perform(piece: Piece, edit: intents.Edit) -> None:
    if isinstance(edit, intents.Replace | intents.Append | intents.SetKey | intents.SetAttribute):
        refuse_capture(piece, edit.target.node.start if isinstance(edit.target, Site) else -1, edit.code)
    _dispatch(piece, edit)


def identity_of(edit: intents.Edit) -> object:
    """Equal for equal edits, by whatever path they reach the file."""
    node = edit.target.node if isinstance(edit.target, Site) else None
    details = (repr(getattr(edit, field.name)) for field in fields(edit) if field.name != "target")
    return type(edit), node and (type(node), node.start, node.end), *details


def _dispatch(piece: Piece, edit: intents.Edit) -> None:
    match edit:
        case intents.SetAttribute():
            _set(piece, edit.target, (edit.name,), edit.code)
        case intents.SetKey():
            _set(piece, edit.target, edit.keys, edit.code)
        case intents.Remove():
            _remove(piece, edit.target)
        case intents.Replace():
            _replace(piece, _expect(edit.target, Expression, "expression"), edit.code)
        case intents.Surround():
            surround(piece, piece.find(edit.target), edit.before, edit.after)
        case intents.Append():
            append(piece, piece.find(_expect(edit.target, Tuple, "list")), edit.code)
        case intents.RemoveItem():
            _remove_item(piece, edit)
        case intents.Reorder():
            reorder(piece, _expect(edit.target, Tuple, "list"), edit.order)
        case intents.InsertBlock():
            assert isinstance(edit.target, Site)
            insert_block(piece, content_of(piece, _expect(edit.target, Block, "block")), edit.code)
        case intents.InsertAfter():
            insert_after(piece, piece.find(_expect(edit.target, Block, "block")), edit.code)
        case intents.WrapDynamic():
            wrap_dynamic(piece, _expect(edit.target, Block, "block"), edit.for_each)
        case intents.IgnoreChanges():
            ignore_changes(piece, _expect(edit.target, Block, "block"), edit.paths, edit.reason)
        case _:
            assert_never(edit)


def _expect(site: Site[Node], kind: type[_Node], name: str) -> Site[_Node]:
    if not isinstance(site.node, kind):
        raise EditError(f"this code is not written as a plain {name}")
    return site.at(site.node)


def _set(piece: Piece, target: Site[Node] | Document, keys: tuple[str, ...], code: str) -> None:
    if not keys:
        raise EditError("no key is given")
    if isinstance(target, Document):
        (set_key if target.is_json else set_attribute)(piece, None, keys, code)
    elif isinstance(target.node, Block):
        block = content_of(piece, target.at(target.node))
        _refuse_return(target.node.body.attribute(keys[0]) is not None, block.body.attributes, keys[0])
        set_attribute(piece, block, keys, code)
    else:
        site = _expect(target, Object, "object")
        node = piece.find(site)
        _refuse_return(keys[0] in members(site.node), node.items, keys[0])
        set_key(piece, node, keys, code)


def _refuse_return(was_there: bool, present: Sequence[Attribute | ObjectItem], name: str) -> None:
    if was_there and not any(item.name == name for item in present):
        raise Conflict(f"an earlier edit has removed {name}")


def _replace(piece: Piece, site: Site[Expression], code: str) -> None:
    value = essence_of(native(piece.page, code), piece.page.style.is_json)
    if piece.history.claim_on(site.node.start, site.node.end) != value:
        replace_expression(piece, piece.find(site), code)


def _remove(piece: Piece, site: Site[Attribute | Block]) -> None:
    node = piece.find(site)
    piece.require_untouched(node)
    if piece.page.style.is_json and isinstance(node, Attribute):
        remove_key(piece, None, node.name)
    else:
        piece.splice(erased(piece.page, node.start, node.end))


def _remove_item(piece: Piece, edit: intents.RemoveItem) -> None:
    original = edit.target.node
    if not isinstance(original, Object):
        remove_item(piece, _expect(edit.target, Tuple, "list"), edit.key)
        return
    copies = [item for item in original.items if item.name == str(edit.key)]
    if not copies:
        raise EditError(f"the object has no key {edit.key!r}")
    # Every copy of a repeated key goes, or an earlier one would come into force.
    for _ in copies:
        remove_key(piece, piece.find(edit.target.at(original)), str(edit.key))
