"""Replaces and surrounds expressions, with parentheses where their place needs them."""

from collections import Counter
from collections.abc import Iterator
from itertools import product

from codemod.edit.code import closed, ends_in_heredoc, parenthesized, read_expression, standalone
from codemod.edit.errors import Conflict, EditError
from codemod.edit.json_code import JsonStyle
from codemod.edit.layout import hoisted, make_room
from codemod.edit.lines import essence_of, split_lines
from codemod.edit.page import Page
from codemod.edit.piece import Piece
from codemod.edit.splices import Splice
from codemod.syntax import Expression, ObjectItem, ParseError, Token, Variable

_HOLE = "tfmend_surrounded_expression"


def native(page: Page, code: str, inline: bool = False) -> str:
    """The code of a value in the page's own syntax."""
    code = standalone(code)
    return JsonStyle(page).convert(code, inline) if page.style.is_json else code


def replace_expression(piece: Piece, node: Expression, code: str) -> None:
    code = native(piece.page, code)
    value = essence_of(code, piece.page.style.is_json)
    if piece.page.essence(node) == value and piece.claim_on(node) in (None, value):
        piece.claim(node, value)
        return
    piece.require_untouched(node)
    piece.claim(node, value)
    if "\n" in code:
        node = make_room(piece, node)
    page = piece.page
    text = page.lay(code, node.start) if page.style.is_json else _fitted(page, node, code)
    comments = hoisted(page, node.start, _displaced(page, node, code))
    piece.splice([*comments, *_keyword_gap(page, node, text), Splice(node.start, node.end, text)])


def _keyword_gap(page: Page, node: Expression, text: str) -> Iterator[Splice]:
    """fmt writes `if(a || b)` and `in(a)` as it writes a call."""
    for token in page.tokens_in(page.line(node.start).start, node.start)[-1:]:
        if token.kind in ("IF", "IN") and text.startswith("("):
            yield Splice(token.end, node.start, "")


def _fitted(page: Page, node: Expression, code: str) -> str:
    """The parser is the judge: the code fits if it comes back as one expression."""
    forms = [code, closed(code), parenthesized(code)]
    if _becomes_name(page, node, code):
        forms = forms[-1:]
    for form in forms:
        text = page.lay(form, node.start)
        if _holds(page, [Splice(node.start, node.end, text)], (node.start, len(text.rstrip()))):
            return text
    raise EditError("the new code cannot stand in this place")


def _becomes_name(page: Page, node: Expression, code: str) -> bool:
    """As an object's key, a reference would be read as a name, or be refused as ambiguous."""
    is_key = any(isinstance(each, ObjectItem) and each.key is node for each in page.nodes_at(node.start))
    renames = isinstance(node, Variable) and isinstance(read_expression(code), Variable)
    return is_key and not renames and not code.startswith(('"', "("))


def _displaced(page: Page, node: Expression, code: str) -> Iterator[Token]:
    if not (comments := page.comments_in(node.start, node.end)):
        return
    lines = split_lines(code + "\n", page.style.is_json)
    copied = Counter(token.text for line in lines for token in line.tokens if token.kind == "COMMENT")
    for comment in comments:
        copied[comment.text] -= 1
        if copied[comment.text] < 0:
            yield comment


def surround(piece: Piece, node: Expression, before: str, after: str) -> None:
    if piece.page.style.is_json:
        raise EditError("a JSON file holds only constants, and the new value is an expression")
    if piece.claim_on(node) is not None:
        raise Conflict("an earlier edit has given this code another value")
    code = standalone(f"{before}{_HOLE}{after}")
    piece.claim(node)
    if "\n" in code:
        node = make_room(piece, node)
    page, own = piece.page, piece.text_of(node)
    hole = page.newline(node.end) + page.indent(node.start) if ends_in_heredoc(own) else ""
    forms = [parenthesized(code)] if _becomes_name(page, node, code) else [code, parenthesized(code)]
    for form, (left, right) in product(forms, [("", ""), ("(", ")")]):
        head, _, tail = page.lay(form, node.start).partition(_HOLE)
        head, tail = head + left, right + tail
        tail = hole + tail.lstrip(" ") if hole and tail else tail
        splices = [Splice(node.start, node.start, head), Splice(node.end, node.end, tail)]
        spans = (node.start + len(head), len(own)), (node.start, len(head + own + tail))
        if _holds(page, splices, *spans):
            piece.splice([*_keyword_gap(page, node, head), *splices])
            return
    raise EditError("the new code cannot stand in this place")


def _holds(page: Page, splices: list[Splice], *spans: tuple[int, int]) -> bool:
    """Whether the result parses, with an expression at each (start, length)."""
    trial = page.spliced(splices)
    try:
        return all(
            any(
                isinstance(node, Expression) and (node.start, node.end) == (start, start + length)
                for node in trial.nodes_at(start)
            )
            for start, length in spans
        )
    except ParseError:
        return False
