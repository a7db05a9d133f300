"""The code that an edit brings: checked, put in parentheses, or copied from elsewhere in a file."""

import re
from bisect import bisect_right
from collections.abc import Mapping
from operator import attrgetter
from textwrap import shorten

from codemod.edit.errors import EditError
from codemod.edit.text import Layout, lay, split_lines, style_near
from codemod.syntax import (
    Binary,
    Block,
    Conditional,
    Expression,
    Node,
    ParseError,
    Site,
    Unary,
    parse_expression,
)
from codemod.syntax.parser import parse_text


def operand(code: str) -> str:
    """The code, in parentheses unless it is safe beside any operator."""
    code = standalone(code)
    loose = isinstance(read_expression(code), Binary | Conditional | Unary) or ends_in_heredoc(code)
    return parenthesized(code) if loose else code


def standalone(code: str) -> str:
    """Code for one expression that can follow an `=`: its line breaks are all within brackets."""
    code = code.strip()
    expression = read_expression(code)
    if (expression.start, expression.end) != (0, len(code)):
        raise EditError("the new code has a comment outside its expression")
    depth = 0
    for line in split_lines(code + "\n")[:-2] if "\n" in code else ():
        depth += line.net
        if not depth:
            return parenthesized(code)
    return code


def parenthesized(code: str) -> str:
    return f"({closed(code)})"


def closed(code: str) -> str:
    """Code that more code may follow at once."""
    return code + "\n" if ends_in_heredoc(code) else code


def ends_in_heredoc(code: str) -> bool:
    return "<<" in code and split_lines(code + "\n")[-2].tokens[-1].kind == "HEREDOC_END"


def read_expression(code: str) -> Expression:
    try:
        return parse_expression(code)
    except ParseError as error:
        raise EditError(f"the new code is not an expression: {error.message}") from None


def read_blocks(code: str) -> tuple[Block, ...]:
    try:
        body = parse_text(code + "\n").body
    except ParseError as error:
        raise EditError(f"the new code is not a block: {error.message}") from None
    if body.attributes or not body.blocks():
        raise EditError("the new code is not a block")
    return body.blocks()


_LONGEST = 110
# The colon of `tfmend: ignore`, `tfsec:ignore`, `checkov:skip`, `tflint-ignore:` and their like.
_DIRECTIVE = r"(?i):[\s:]*(?=ignore|skip)|(?<=-ignore):+|(?<=-ignore-file):+"


def comment_of(text: str) -> str:
    """Empty if the text holds no word."""
    printable = "".join(char if char.isprintable() else " " for char in text)
    words = shorten(re.sub(_DIRECTIVE, " - ", printable), _LONGEST, placeholder=" ...")
    return f"# {words}" if words else ""


def code_of(site: Site[Node]) -> str:
    """The text of an expression, an argument or a block, as the `code` of an edit that puts it elsewhere."""
    if "\n" not in site.text:
        return site.text
    layout, shift = _surroundings(site)
    return _dedented(layout, site.node.start - shift, site.node.end - shift)


def body_of(site: Site[Block]) -> str:
    """All that lies between the braces of a block, with the comments, as code for `new_block`."""
    layout, shift = _surroundings(site)
    blocks = [each for each in layout.nodes_at(site.node.start - shift) if isinstance(each, Block)]
    return inside_of(layout, blocks[-1])


def new_block(header: str, *paragraphs: str | Mapping[str, str]) -> str:
    """The code of a block. A paragraph is code, or arguments with their code. An edit aligns them."""
    return f"{header} " + within("{", "\n\n".join(filter(None, map(_paragraph, paragraphs))), "}")


def new_dynamic_block(name: str, for_each: str, *paragraphs: str | Mapping[str, str]) -> str:
    """The code of a `dynamic` block, with these paragraphs as its content."""
    return new_block(f'dynamic "{name}"', f"for_each = {for_each}\n{new_block('content', *paragraphs)}")


def _paragraph(paragraph: str | Mapping[str, str]) -> str:
    if isinstance(paragraph, str):
        return paragraph
    return "\n".join(f"{name} = {code}" for name, code in paragraph.items())


def within(opener: str, code: str, closer: str) -> str:
    """Code on lines of its own between brackets."""
    return opener + "\n  " + lay(code, "  ", "  ", "\n") + "\n" + closer if code else opener + closer


def at_level_zero(layout: Layout, node: Node) -> str:
    return _dedented(layout, node.start, node.end)


def inside_of(layout: Layout, block: Block) -> str:
    """A comment after the opening brace gets a line of its own."""
    tokens, items = layout.tokens_in(block.opener.end, block.closer.start), block.body.items
    if not tokens:
        return ""
    is_one_line = items and layout.same_line(block.opener.start, items[0].start)
    margin = layout.indent(block.start) if is_one_line else layout.inner_indent(block.opener.start, items)
    return _dedented(layout, tokens[0].start, tokens[-1].end, margin)


def _dedented(layout: Layout, start: int, end: int, margin: str | None = None) -> str:
    """The reverse of `lay`."""
    margin = layout.indent(start) if margin is None else margin
    first, *rest = layout.lines[layout.row(start) : layout.row(end - 1) + 1]
    parts = [layout.text[start : min(first.end, end)]]
    for line in rest:
        own = layout.text[line.start : line.text_start][len(margin) :].replace(layout.style.unit, "  ")
        parts.append(own + layout.text[line.text_start : min(line.end, end)] if line.tokens else "")
    return "\n".join(parts)


def _surroundings(site: Site[Node]) -> tuple[Layout, int]:
    """The top-level item that holds a node, and where it starts."""
    document = site.document
    if document.is_json:
        raise EditError("code cannot be copied from a JSON file")
    index = bisect_right(document.outline, site.node.start, key=attrgetter("start")) - 1
    entry = document.outline[index]
    return Layout(document.text[entry.start : entry.end] + "\n", style_near(document, index)), entry.start
