"""Turns a static block into a `dynamic` one."""

from dataclasses import replace
from itertools import count

from codemod.edit.code import read_expression, standalone
from codemod.edit.errors import Conflict, EditError
from codemod.edit.layout import indented, make_room
from codemod.edit.piece import Piece
from codemod.edit.splices import Splice
from codemod.syntax import Block, Node, Site, Variable, quote, walk

_NEVER_DYNAMIC = ("dynamic", "content", "lifecycle", "provisioner", "connection")


def wrap_dynamic(piece: Piece, site: Site[Block], for_each: str) -> None:
    kind, block = site.node.type, piece.find(site)
    if kind in _NEVER_DYNAMIC or site.node.labels or block in piece.page.items:
        raise EditError(f"a {kind} block cannot be made dynamic")
    if block.type != kind:
        raise Conflict("an earlier edit has made this block dynamic in another way")
    iterator = _free_name(block)
    head = f"for_each = {standalone(for_each)}\n" + (f"iterator = {iterator}\n" if iterator != kind else "")
    block = make_room(piece, block)
    page, indent = piece.page, piece.page.inner_indent(block.opener.start, block.body.items)
    first, last = page.line(block.opener.start).next, page.line(block.closer.start).start
    iterators = piece.history.iterators | {(site.node.start, site.node.end, iterator)}
    piece.history = replace(piece.history, iterators=iterators)
    piece.splice(
        [
            Splice(block.start, block.start + len(kind), f"dynamic {quote(kind)}"),
            page.new_lines(first, head + "\ncontent {", indent),
            *indented(page, first, last),
            page.new_lines(last, "}", indent),
        ]
    )


def _free_name(block: Block) -> str:
    """The iterator hides any name within the content, and is by default named after the block."""
    used = _names(block)
    names = (block.type + ("", "_block", f"_block_{number}")[min(number, 2)] for number in count())
    return next(name for name in names if name not in used)


def _names(node: Node) -> set[str]:
    return {each.name for each in walk(node) if isinstance(each, Variable)}


def refuse_capture(piece: Piece, offset: int, code: str) -> None:
    """New code in a block that was just wrapped must not have a name taken over by its iterator."""
    for start, end, iterator in piece.history.iterators:
        if start <= offset < end and iterator in code and iterator in _names(read_expression(code)):
            raise Conflict(f"an earlier edit has given the name {iterator} another meaning here")


def content_of(piece: Piece, site: Site[Block]) -> Block:
    """The block that now holds what an original block held."""
    block = piece.find(site)
    return block if block.type == site.node.type else block.body.blocks("content")[0]
