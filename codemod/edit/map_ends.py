"""The end of a large map, as a region in which to preview a new key without reading all the others.

Its head holds a few lines that stand for the rest of the map. The edit itself is made in the whole item.
"""

from functools import lru_cache

from codemod.edit import boundaries, intents
from codemod.edit.alignment import column_setters
from codemod.edit.collections import quotes_keys, values_of
from codemod.edit.dispatch import perform
from codemod.edit.region import Region
from codemod.edit.text import FileStyle, Layout, style_near
from codemod.syntax import Document, Object, Site


def with_new_key(document: Document, index: int, edit: intents.Edit) -> Region | None:
    """None if the edit is of another kind, or would also change the rest of the map."""
    if not isinstance(edit, intents.SetKey) or not edit.keys or not document.outline:
        return None
    edit = boundaries.on_deepest_value(document, document.item(document.outline[index]), edit)
    if not isinstance(edit, intents.SetKey) or not isinstance(edit.target, Site):
        return None
    node = edit.target.node
    if not isinstance(node, Object) or node.end - node.start <= boundaries.LARGE or len(node.items) < 2:
        return None
    if edit.keys[0] in values_of(node):
        return None
    end = _end_of(document, node, style_near(document, index))
    after = end and perform(end, edit, lambda _: True)
    return after if after and after.layout.text.startswith(after.head) else None


@lru_cache(maxsize=8)
def _end_of(document: Document, node: Object, style: FileStyle) -> Region | None:
    """From the last entry but one, as it shows where commas go."""
    text, newline = document.text, style.newline
    start, last_line = (_line_start(text, offset) for offset in (node.items[-2].start, node.end - 1))
    if text[start : node.items[-2].start].strip() or text[last_line : node.end - 1].strip():
        return None
    first_line = text[_line_start(text, node.start) : node.start]
    margin = first_line.removesuffix(first_line.lstrip(" \t"))
    if document.is_json:
        return Region.of(text, start, node.end, style, f'{{{newline}{margin}"_": {{{newline}', f"{newline}}}")
    # An `=` after the closer may be aligned with the last entry's.
    if "=" in text[node.end :].partition("\n")[0]:
        return None
    style, opening = style._replace(margin=margin), f"{margin}_ = "
    whole = Layout(opening + text[node.start : node.end] + newline, style)
    shift = len(opening) - node.start
    lines = column_setters(whole, start + shift)
    starts = {item.start + shift for item in node.items}
    has_comment = any(line.comment for line in whole.lines[whole.row(start + shift) :])
    if has_comment or any(line.text_start not in starts for line in lines):
        return None
    key = '"_"' if quotes_keys(node.items) else "_"
    head = f"{opening}{{{newline}{margin}{style.unit}{key} = 0{newline * 2}"
    head += "".join(whole.text[line.start : line.next] for line in lines)
    return Region.of(text, start, node.end, style, head, newline)


def _line_start(text: str, offset: int) -> int:
    return text.rfind("\n", 0, offset) + 1
