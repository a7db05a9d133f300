"""Places new attributes and blocks in a body. None stands for the top level."""

from collections.abc import Sequence
from itertools import takewhile

from codemod.edit.alignment import smallest
from codemod.edit.code import read_blocks, standalone
from codemod.edit.errors import EditError
from codemod.edit.focus import kind_of
from codemod.edit.layout import make_room
from codemod.edit.lines import CLOSERS, essence_of
from codemod.edit.objects import nested, set_within
from codemod.edit.page import Page
from codemod.edit.piece import Piece
from codemod.edit.splices import Splice
from codemod.syntax import Attribute, Block, is_identifier

_Item = Attribute | Block


def set_attribute(piece: Piece, block: Block | None, keys: Sequence[str], code: str) -> None:
    """The first key is the attribute's name, and the others lead into its value."""
    name = keys[0]
    for item in _items(piece.page, block):
        if isinstance(item, Attribute) and item.name == name:
            set_within(piece, item.value, keys, code)
            return
        if isinstance(item, Block) and block and kind_of(item) == name:
            raise EditError(f"{name} is written as a block here, not as an attribute")
    if not is_identifier(name):
        raise EditError(f"{name!r} cannot be the name of an attribute")
    line = f"{name} = {nested(keys[1:], standalone(code))}"
    block = block and make_room(piece, block)
    piece.splice([smallest(piece.page, _attribute_places(piece.page, block, line))])


def _attribute_places(page: Page, block: Block | None, code: str) -> list[Splice]:
    """Best first: with the leading attributes, then in a paragraph after them."""
    items = _items(page, block)
    leading = list(takewhile(lambda item: isinstance(item, Attribute), items)) if block else list(items)
    if not items:
        return [_paragraph(page, block, _end(page, block), code)]
    ends = [page.line(item.end).next for item in leading[-2:]]
    if leading and kind_of(leading[-1]) == "depends_on":
        leading.pop()
    elif len(ends) > 1:
        del ends[0]
    if not leading:
        return [_paragraph(page, block, end, code) for end in (page.comments_start(items[0].start), *ends)]
    paragraphs = [_paragraph(page, block, end, code) for end in ends]
    if _stands_apart(page, leading[-1]):
        return paragraphs
    return [page.new_lines(ends[0], code, _indent(page, block)), *paragraphs]


def _stands_apart(page: Page, item: _Item) -> bool:
    """Whether an item is no company for a new attribute."""
    if isinstance(item, Block) or item.name in ("count", "for_each", "source", "version", "providers"):
        return True
    row = page.row(page.comments_start(item.start))
    return "\n" in page.text[item.start : item.end] and (row == 0 or page.lines[row - 1].is_blank)


def insert_block(piece: Piece, block: Block, code: str) -> None:
    if _has(piece.page, block, code):
        return
    kind = kind_of(read_blocks(code)[0])
    for item in block.body.items:
        if kind_of(item) == kind and (kind == "lifecycle" or isinstance(item, Attribute)):
            piece.require_untouched(item)
            raise EditError(f"the block has {kind} already, and cannot have it twice")
    block = make_room(piece, block)
    page, items = piece.page, list(block.body.items)
    ends = [_end(page, block)]
    if own := [item for item in items if kind_of(item) == kind]:
        ends = [page.line(own[-1].end).next]
    elif kind != "lifecycle":
        while items and kind_of(items[-1]) in ("lifecycle", "depends_on"):
            ends.insert(0, page.comments_start(items.pop().start))
    piece.splice([smallest(page, [_block_paragraph(page, block, end, code) for end in ends])])


def insert_after(piece: Piece, sibling: Block, code: str) -> None:
    page = piece.page
    blocks = [node for node in page.nodes_at(sibling.start) if isinstance(node, Block)]
    parent = blocks[-2] if len(blocks) > 1 else None
    if _has(page, parent, code):
        return
    items = _items(page, parent)
    # Blocks that are inserted after one sibling keep the order in which they came.
    last = [sibling, *takewhile(piece.is_new, items[items.index(sibling) + 1 :])][-1]
    piece.splice([_block_paragraph(page, parent, page.line(last.end).next, code)])


def _has(page: Page, block: Block | None, code: str) -> bool:
    present = {page.essence(item) for item in _items(page, block) if isinstance(item, Block)}
    return all(essence_of(code[new.start : new.end]) in present for new in read_blocks(code))


def _block_paragraph(page: Page, block: Block | None, offset: int, code: str) -> Splice:
    """Where no block has a blank line above it, the new one gets none."""
    blocks = [item for item in _items(page, block)[1:] if isinstance(item, Block)]
    rows = [page.row(page.comments_start(each.start)) - 1 for each in blocks]
    if block and rows and not any(page.lines[row].is_blank for row in rows):
        return page.new_lines(offset, code.strip(), _indent(page, block))
    return _paragraph(page, block, offset, code.strip())


def _paragraph(page: Page, block: Block | None, offset: int, code: str) -> Splice:
    row = page.row(offset)
    below = page.lines[row]
    at_line_start = offset == below.start
    above = page.lines[row - at_line_start] if offset else None
    wants_above = above is not None and not above.is_blank and not page.is_opening(above)
    wants_below = at_line_start and not below.is_blank and below.tokens[0].kind not in CLOSERS
    return page.new_lines(offset, code, _indent(page, block), wants_above, wants_below)


def _end(page: Page, block: Block | None) -> int:
    return page.end_of_content(block.closer.start) if block else len(page.text)


def _items(page: Page, block: Block | None) -> tuple[_Item, ...]:
    return block.body.items if block else page.items


def _indent(page: Page, block: Block | None) -> str:
    if block:
        return page.inner_indent(block.opener.start, block.body.items)
    return page.indent(page.items[-1].start) if page.items else ""
