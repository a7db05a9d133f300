"""Replaces and surrounds expressions, with parentheses where their place needs them."""

from collections.abc import Iterator
from itertools import product

from codemod.edit.errors import Conflict, EditError
from codemod.edit.json_code import JsonStyle
from codemod.edit.region import Region
from codemod.edit.snippets import closed, ends_in_heredoc, parenthesized, read_expression, standalone
from codemod.edit.splices import Splice
from codemod.edit.text import Layout, normalize
from codemod.edit.whitespace import displaced, hoisted, make_room
from codemod.syntax import Expression, ObjectItem, ParseError, Variable

_HOLE = "tfmend_surrounded_expression"


def native(layout: Layout, code: str, inline: bool = False) -> str:
    """The code of a value in the file's own syntax."""
    code = standalone(code)
    return JsonStyle(layout).convert(code, inline) if layout.style.is_json else code


def replace_expression(region: Region, node: Expression, code: str) -> None:
    code = native(region.layout, code)
    value = normalize(code, region.layout.style.is_json)
    if region.layout.normalized(node) == value and region.claim_on(node) in (None, value):
        region.claim(node, value)
        return
    region.require_untouched(node)
    region.claim(node, value)
    if "\n" in code:
        node = make_room(region, node)
    layout = region.layout
    text = layout.lay(code, node.start) if layout.style.is_json else _fitted(layout, node, code)
    comments = hoisted(layout, node.start, displaced(layout, node.start, node.end, code))
    region.splice([*comments, *_keyword_gap(layout, node, text), Splice(node.start, node.end, text)])


def _keyword_gap(layout: Layout, node: Expression, text: str) -> Iterator[Splice]:
    """fmt writes `if(a || b)` and `in(a)` as it writes a call."""
    for token in layout.tokens_in(layout.line(node.start).start, node.start)[-1:]:
        if token.kind in ("IF", "IN") and text.startswith("("):
            yield Splice(token.end, node.start, "")


def _fitted(layout: Layout, node: Expression, code: str) -> str:
    """The parser is the judge: the code fits if it comes back as one expression."""
    forms = [code, closed(code), parenthesized(code)]
    if _becomes_name(layout, node, code):
        forms = forms[-1:]
    for form in forms:
        text = layout.lay(form, node.start)
        if _holds(layout, [Splice(node.start, node.end, text)], (node.start, len(text.rstrip()))):
            return text
    raise EditError("the new code cannot stand in this place")


def _becomes_name(layout: Layout, node: Expression, code: str) -> bool:
    """As an object's key, a reference would be read as a name, or be refused as ambiguous."""
    is_key = any(isinstance(each, ObjectItem) and each.key is node for each in layout.nodes_at(node.start))
    renames = isinstance(node, Variable) and isinstance(read_expression(code), Variable)
    return is_key and not renames and not code.startswith(('"', "("))


def surround(region: Region, node: Expression, before: str, after: str) -> None:
    if region.layout.style.is_json:
        raise EditError("a JSON file holds only constants, and the new value is an expression")
    if region.claim_on(node) is not None:
        raise Conflict("an earlier edit has given this code another value")
    code = standalone(f"{before}{_HOLE}{after}")
    region.claim(node)
    if "\n" in code:
        node = make_room(region, node)
    layout, own = region.layout, region.text_of(node)
    hole = layout.newline(node.end) + layout.indent(node.start) if ends_in_heredoc(own) else ""
    forms = [parenthesized(code)] if _becomes_name(layout, node, code) else [code, parenthesized(code)]
    for form, (left, right) in product(forms, [("", ""), ("(", ")")]):
        head, _, tail = layout.lay(form, node.start).partition(_HOLE)
        head, tail = head + left, right + tail
        tail = hole + tail.lstrip(" ") if hole and tail else tail
        splices = [Splice(node.start, node.start, head), Splice(node.end, node.end, tail)]
        spans = (node.start + len(head), len(own)), (node.start, len(head + own + tail))
        if _holds(layout, splices, *spans):
            region.splice([*_keyword_gap(layout, node, head), *splices])
            return
    raise EditError("the new code cannot stand in this place")


def _holds(layout: Layout, splices: list[Splice], *spans: tuple[int, int]) -> bool:
    """Whether the result parses, with an expression at each (start, length)."""
    trial = layout.spliced(splices)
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
