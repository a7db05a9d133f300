"""The code that an edit brings: is it what it claims to be, and does it need parentheses?"""

import re
from textwrap import shorten

from codemod.edit.errors import EditError
from codemod.edit.text import split_lines
from codemod.syntax import Binary, Block, Conditional, Expression, ParseError, Unary, parse_expression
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
