"""Moves that several edits share: opening up one-line code, and erasing code but not its comments."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from codemod.edit.lines import CLOSERS, OPENERS
from codemod.edit.page import Page
from codemod.edit.piece import Piece
from codemod.edit.splices import Splice
from codemod.syntax import Block, Node, Token

_Node = TypeVar("_Node", bound=Node)


def make_room(piece: Piece, node: _Node) -> _Node:
    """Open up the block that is, or holds, a node, if it is written on one line. Returns the node anew."""
    page = piece.page
    blocks = [each for each in page.nodes_at(node.start) if isinstance(each, Block)]
    if not blocks or not _is_one_line(page, blocks[-1]):
        return node
    return piece.rearrange(_open_block(page, blocks[-1]), node)


def _is_one_line(page: Page, block: Block) -> bool:
    items = block.body.items
    return page.same_line(block.opener.start, items[0].start if items else block.closer.start)


def _open_block(page: Page, block: Block) -> Iterator[Splice]:
    start, end = block.opener.end, block.closer.start
    outer = page.newline(end) + page.indent(block.start)
    comment = page.line(end).comment
    if comment and page.same_line(start, end):
        # It stays on the block's first line, which is where tools look for a suppression.
        gap = page.blanks_before(comment.start)
        yield Splice(start, start, page.text[gap : comment.end], source=gap)
        yield Splice(gap, comment.end, "")
    if page.tokens_in(start, end):
        yield Splice(start, page.blanks_after(start), outer + page.style.unit)
        yield from indented(page, page.line(start).next, end)
    yield Splice(page.blanks_before(end), end, outer)


def indented(page: Page, start: int, end: int) -> Iterator[Splice]:
    """One more level for the lines whose text starts within a range."""
    for line in page.lines[page.row(start) : page.row(end) + 1]:
        if line.tokens and start <= line.start <= line.text_start < end:
            yield Splice(line.text_start, line.text_start, page.style.unit)


def hoisted(page: Page, offset: int, comments: Iterable[Token]) -> Iterator[Splice]:
    """Write comments whose code is gone on lines of their own, above an offset's line."""
    start, indent, newline = page.line(offset).start, page.indent(offset), page.newline(offset)
    for comment in comments:
        yield Splice(start, start, indent + comment.text + newline)


def erased(page: Page, start: int, end: int) -> list[Splice]:
    if page.starts_line(start) and page.ends_line(end):
        return _erased_lines(page, start, end)
    kept = hoisted(page, start, page.comments_in(start, end))
    before = page.tokens_in(page.line(start).start, start)[-1:]
    after = page.tokens_in(end, page.line(end).end)[:1]
    first = not before or before[0].kind in OPENERS
    last = not after or after[0].kind in CLOSERS
    if before and (not first or last or page.ends_line(end)):
        start = page.blanks_before(start)
    if first and (last or not page.ends_line(end)):
        end = page.blanks_after(end)
    return [*kept, Splice(start, end, "")]


def _erased_lines(page: Page, start: int, end: int) -> list[Splice]:
    first, last = page.row(start), page.row(end)
    if comments := page.comments_in(start, page.lines[last].end):
        between = page.newline(start) + page.indent(start)
        return [Splice(start, page.lines[last].end, between.join(each.text for each in comments))]
    # Leave no doubled blank line, and none next to a bracket.
    above = page.lines[first - 1] if first else None
    below = page.lines[last + 1] if last + 1 < len(page.lines) else None
    if below and below.is_blank and (above is None or above.is_blank or page.is_opening(above)):
        last += 1
    elif above and above.is_blank and below and below.tokens and below.tokens[0].kind in CLOSERS:
        first -= 1
    return [Splice(page.lines[first].start, page.lines[last].next, "")]
