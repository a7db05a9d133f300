"""Moves that several edits share: opening up one-line code, and erasing code but not its comments."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import TypeVar

from codemod.edit.region import Region
from codemod.edit.splices import Splice
from codemod.edit.text import CLOSERS, OPENERS, Layout, split_lines
from codemod.syntax import Block, Node, Token

_Node = TypeVar("_Node", bound=Node)


def make_room(region: Region, node: _Node) -> _Node:
    """Open up the block that is, or holds, a node, if it is written on one line. Returns the node anew."""
    layout = region.layout
    blocks = [each for each in layout.nodes_at(node.start) if isinstance(each, Block)]
    if not blocks or not _is_one_line(layout, blocks[-1]):
        return node
    return region.rearrange(_open_block(layout, blocks[-1]), node)


def _is_one_line(layout: Layout, block: Block) -> bool:
    items = block.body.items
    return layout.same_line(block.opener.start, items[0].start if items else block.closer.start)


def _open_block(layout: Layout, block: Block) -> Iterator[Splice]:
    start, end = block.opener.end, block.closer.start
    outer = layout.newline(end) + layout.indent(block.start)
    comment = layout.line(end).comment
    if comment and layout.same_line(start, end):
        # It stays on the block's first line, which is where tools look for a suppression.
        gap = layout.blanks_before(comment.start)
        yield Splice(start, start, layout.text[gap : comment.end], source=gap)
        yield Splice(gap, comment.end, "")
    if layout.tokens_in(start, end):
        yield Splice(start, layout.blanks_after(start), outer + layout.style.unit)
        yield from indented(layout, layout.line(start).next, end)
    yield Splice(layout.blanks_before(end), end, outer)


def indented(layout: Layout, start: int, end: int) -> Iterator[Splice]:
    """One more level for the lines whose text starts within a range."""
    for line in layout.lines[layout.row(start) : layout.row(end) + 1]:
        if line.tokens and start <= line.start <= line.text_start < end:
            yield Splice(line.text_start, line.text_start, layout.style.unit)


def hoisted(layout: Layout, offset: int, comments: Iterable[Token]) -> Iterator[Splice]:
    """Write comments whose code is gone on lines of their own, above an offset's line."""
    start, indent, newline = layout.line(offset).start, layout.indent(offset), layout.newline(offset)
    for comment in comments:
        yield Splice(start, start, indent + comment.text + newline)


def displaced(layout: Layout, start: int, end: int, code: str) -> Iterator[Token]:
    """The comments in a range that the code which takes its place does not have."""
    if not (comments := layout.comments_in(start, end)):
        return
    lines = split_lines(code + "\n", layout.style.is_json)
    copied = Counter(token.text for line in lines for token in line.tokens if token.kind == "COMMENT")
    for comment in comments:
        copied[comment.text] -= 1
        if copied[comment.text] < 0:
            yield comment


def without_lines(layout: Layout, ranges: Iterable[tuple[int, int]]) -> list[Splice]:
    """Delete the lines of some ranges in a block, comments and all, with any blank line left over."""
    lines = layout.lines
    gone = {row for start, end in ranges for row in range(layout.row(start), layout.row(end) + 1)}
    for row in sorted(row for row in gone if row - 1 not in gone):
        below = next(each for each in range(row, len(lines)) if each not in gone)
        if lines[row - 1].is_blank:
            if lines[below].is_blank or lines[below].tokens[0].kind in CLOSERS:
                gone.add(row - 1)
        elif layout.is_opening(lines[row - 1]) and lines[below].is_blank:
            gone.add(below)
    return [Splice(lines[row].start, lines[row].next, "") for row in gone]


def erased(layout: Layout, start: int, end: int) -> list[Splice]:
    if layout.starts_line(start) and layout.ends_line(end):
        return _erased_lines(layout, start, end)
    kept = hoisted(layout, start, layout.comments_in(start, end))
    before = layout.tokens_in(layout.line(start).start, start)[-1:]
    after = layout.tokens_in(end, layout.line(end).end)[:1]
    first = not before or before[0].kind in OPENERS
    last = not after or after[0].kind in CLOSERS
    if before and (not first or last or layout.ends_line(end)):
        start = layout.blanks_before(start)
    if first and (last or not layout.ends_line(end)):
        end = layout.blanks_after(end)
    return [*kept, Splice(start, end, "")]


def _erased_lines(layout: Layout, start: int, end: int) -> list[Splice]:
    first, last = layout.row(start), layout.row(end)
    if comments := layout.comments_in(start, layout.lines[last].end):
        between = layout.newline(start) + layout.indent(start)
        return [Splice(start, layout.lines[last].end, between.join(each.text for each in comments))]
    # Leave no doubled blank line, and none next to a bracket.
    above = layout.lines[first - 1] if first else None
    below = layout.lines[last + 1] if last + 1 < len(layout.lines) else None
    if below and below.is_blank and (above is None or above.is_blank or layout.is_opening(above)):
        last += 1
    elif above and above.is_blank and below and below.tokens and below.tokens[0].kind in CLOSERS:
        first -= 1
    return [Splice(layout.lines[first].start, layout.lines[last].next, "")]
