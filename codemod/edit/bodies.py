"""Places attributes and blocks in a body, and makes a block `dynamic`. None stands for the top level."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import count, takewhile

from codemod.edit.alignment import smallest
from codemod.edit.collections import nested, set_within
from codemod.edit.errors import Conflict, EditError
from codemod.edit.region import Region
from codemod.edit.snippets import comment_of, read_blocks, read_expression, standalone
from codemod.edit.splices import Splice
from codemod.edit.text import CLOSERS, Layout, kind_of, normalize
from codemod.edit.whitespace import indented, make_room
from codemod.syntax import Attribute, Block, Node, Site, Variable, is_identifier, quote, walk

_Item = Attribute | Block


def set_attribute(
    region: Region, block: Block | None, keys: Sequence[str], code: str, reason: str = ""
) -> None:
    """The first key is the attribute's name, and the others lead into its value."""
    name = keys[0]
    for item in _items(region.layout, block):
        if isinstance(item, Attribute) and item.name == name:
            set_within(region, item.value, keys, code)
            return
        if isinstance(item, Block) and block and kind_of(item) == name:
            raise EditError(f"{name} is written as a block here, not as an attribute")
    if not is_identifier(name):
        raise EditError(f"{name!r} cannot be the name of an attribute")
    line = f"{name} = {nested(keys[1:], standalone(code))}"
    block = block and make_room(region, block)
    if comment := comment_of(reason):
        region.splice([_attribute_places(region.layout, block, f"{comment}\n{line}", apart=True)[0]])
    else:
        region.splice([smallest(region.layout, _attribute_places(region.layout, block, line))])


def _attribute_places(layout: Layout, block: Block | None, code: str, *, apart: bool = False) -> list[Splice]:
    """Best first: with the leading attributes, then in a paragraph after them."""
    items = _items(layout, block)
    leading = list(takewhile(lambda item: isinstance(item, Attribute), items)) if block else list(items)
    if not items:
        return [_paragraph(layout, block, _end(layout, block), code)]
    ends = [layout.line(item.end).next for item in leading[-2:]]
    if leading and kind_of(leading[-1]) == "depends_on":
        leading.pop()
    elif len(ends) > 1:
        del ends[0]
    if not leading:
        return [
            _paragraph(layout, block, end, code) for end in (layout.comments_start(items[0].start), *ends)
        ]
    paragraphs = [_paragraph(layout, block, end, code) for end in ends]
    if apart or _stands_apart(layout, leading[-1]):
        return paragraphs
    return [layout.new_lines(ends[0], code, _indent(layout, block)), *paragraphs]


def _stands_apart(layout: Layout, item: _Item) -> bool:
    """Whether an item is no company for a new attribute."""
    if isinstance(item, Block) or item.name in ("count", "for_each", "source", "version", "providers"):
        return True
    row = layout.row(layout.comments_start(item.start))
    return "\n" in layout.text[item.start : item.end] and (row == 0 or layout.lines[row - 1].is_blank)


def insert_block(region: Region, block: Block, code: str) -> None:
    if _has(region.layout, block, code):
        return
    kind = kind_of(read_blocks(code)[0])
    for item in block.body.items:
        if kind_of(item) == kind and (kind == "lifecycle" or isinstance(item, Attribute)):
            region.require_untouched(item)
            raise EditError(f"the block has {kind} already, and cannot have it twice")
    block = make_room(region, block)
    layout, items = region.layout, list(block.body.items)
    ends = [_end(layout, block)]
    if own := [item for item in items if kind_of(item) == kind]:
        ends = [layout.line(own[-1].end).next]
    elif kind != "lifecycle":
        while items and kind_of(items[-1]) in ("lifecycle", "depends_on"):
            ends.insert(0, layout.comments_start(items.pop().start))
    region.splice([smallest(layout, [_block_paragraph(layout, block, end, code) for end in ends])])


def insert_after(region: Region, sibling: Block, code: str) -> None:
    layout = region.layout
    blocks = [node for node in layout.nodes_at(sibling.start) if isinstance(node, Block)]
    parent = blocks[-2] if len(blocks) > 1 else None
    if _has(layout, parent, code):
        return
    items = _items(layout, parent)
    # Blocks that are inserted after one sibling keep the order in which they came.
    last = [sibling, *takewhile(region.is_new, items[items.index(sibling) + 1 :])][-1]
    region.splice([_block_paragraph(layout, parent, layout.line(last.end).next, code)])


def _has(layout: Layout, block: Block | None, code: str) -> bool:
    present = {layout.normalized(item) for item in _items(layout, block) if isinstance(item, Block)}
    return all(normalize(code[new.start : new.end]) in present for new in read_blocks(code))


def _block_paragraph(layout: Layout, block: Block | None, offset: int, code: str) -> Splice:
    """Where no block has a blank line above it, the new one gets none."""
    blocks = [item for item in _items(layout, block)[1:] if isinstance(item, Block)]
    rows = [layout.row(layout.comments_start(each.start)) - 1 for each in blocks]
    if block and rows and not any(layout.lines[row].is_blank for row in rows):
        return layout.new_lines(offset, code.strip(), _indent(layout, block))
    return _paragraph(layout, block, offset, code.strip())


def _paragraph(layout: Layout, block: Block | None, offset: int, code: str) -> Splice:
    row = layout.row(offset)
    below = layout.lines[row]
    at_line_start = offset == below.start
    above = layout.lines[row - at_line_start] if offset else None
    wants_above = above is not None and not above.is_blank and not layout.is_opening(above)
    wants_below = at_line_start and not below.is_blank and below.tokens[0].kind not in CLOSERS
    return layout.new_lines(offset, code, _indent(layout, block), wants_above, wants_below)


def _end(layout: Layout, block: Block | None) -> int:
    return layout.end_of_content(block.closer.start) if block else len(layout.text)


def _items(layout: Layout, block: Block | None) -> tuple[_Item, ...]:
    return block.body.items if block else layout.items


def _indent(layout: Layout, block: Block | None) -> str:
    if block:
        return layout.inner_indent(block.opener.start, block.body.items)
    return layout.indent(layout.items[-1].start) if layout.items else ""


_NEVER_DYNAMIC = ("dynamic", "content", "lifecycle", "provisioner", "connection")


def wrap_dynamic(region: Region, site: Site[Block], for_each: str) -> None:
    block = region.find(site)
    kind = block.kind
    if site.node.type in _NEVER_DYNAMIC or site.node.labels or block in region.layout.items:
        raise EditError(f"a {site.node.type} block cannot be made dynamic")
    if block.type != kind:
        raise Conflict("an earlier edit has made this block dynamic in another way")
    iterator = free_name(kind, variables_in(block))
    head = f"for_each = {standalone(for_each)}\n" + (f"iterator = {iterator}\n" if iterator != kind else "")
    block = make_room(region, block)
    layout, indent = region.layout, region.layout.inner_indent(block.opener.start, block.body.items)
    first, last = layout.line(block.opener.start).next, layout.line(block.closer.start).start
    iterators = region.history.iterators | {(site.node.start, site.node.end, iterator)}
    region.history = replace(region.history, iterators=iterators)
    region.splice(
        [
            Splice(block.start, block.start + len(kind), f"dynamic {quote(kind)}"),
            layout.new_lines(first, head + "\ncontent {", indent),
            *indented(layout, first, last),
            layout.new_lines(last, "}", indent),
        ]
    )


def free_name(wanted: str, used: set[str]) -> str:
    """A name for an iterator, which hides any other use of it."""
    names = (wanted + ("", "_block", f"_block_{number}")[min(number, 2)] for number in count())
    return next(name for name in names if name not in used)


def variables_in(node: Node) -> set[str]:
    return {each.name for each in walk(node) if isinstance(each, Variable)}


def refuse_capture(region: Region, offset: int, code: str) -> None:
    """New code in a block that was just wrapped must not have a name taken over by its iterator."""
    for start, end, iterator in region.history.iterators:
        if start <= offset < end and iterator in code and iterator in variables_in(read_expression(code)):
            raise Conflict(f"an earlier edit has given the name {iterator} another meaning here")


def content_of(region: Region, site: Site[Block]) -> Block:
    """The block that now holds what an original block held."""
    block = region.find(site)
    return block.body.blocks("content")[0] if block.type == "dynamic" != site.node.type else block


def reorder_blocks(region: Region, site: Site[Block], block_type: str, order: tuple[int, ...]) -> None:
    originals = site.node.body.blocks(block_type)
    if sorted(order) != list(range(len(originals))) or region.layout.style.is_json:
        raise EditError(f"the new order must name each {block_type} block of native syntax once")
    blocks = [region.find(site.at(block)) for block in originals]
    for block in blocks:
        region.require_untouched(block)
    text, spans = region.layout.text, [_with_comments(region.layout, block) for block in blocks]
    region.splice(
        [Splice(*spans[new], text[slice(*spans[old])]) for new, old in enumerate(order) if new != old]
    )


def _with_comments(layout: Layout, block: Block) -> tuple[int, int]:
    """From the comments on the lines just above a block to the one after its closing brace."""
    text, start, end = layout.text, block.start, block.end
    comments = [token for token in layout.tokens if token.kind == "COMMENT"]
    for comment in reversed(comments):
        is_above = comment.end <= start and re.fullmatch(r"[ \t]*\r?\n?[ \t]*", text[comment.end : start])
        if is_above and not text[text.rfind("\n", 0, comment.start) + 1 : comment.start].strip():
            start = comment.start
    for comment in comments:
        if comment.start >= end and not text[end : comment.start].strip(" \t"):
            end = comment.end
    return start, end
