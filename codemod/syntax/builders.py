"""Turns each rule of hcl.lark into nodes, and makes the checks that a grammar cannot."""

import re
from collections.abc import Callable
from typing import Any

from codemod.syntax import expressions as ex
from codemod.syntax.errors import Fault
from codemod.syntax.nodes import Attribute, Block, Body, Expression, File, Node, Token, spelling
from codemod.syntax.strings import CONSTANTS, number_value, unescape
from codemod.syntax.templates import Directive, Interpolation, Template, build_template

# What a rule matched: tokens, nodes, and the lists that the repeating rules gather.
Matched = list[Any]

_LEVELS = (("||",), ("&&",), ("==", "!="), ("<", "<=", ">", ">="), ("+", "-"), ("*", "/", "%"))
_PRECEDENCE = {operator: level for level, operators in enumerate(_LEVELS) for operator in operators}
_NUMBER = r"[0-9]++(?:\.[0-9]*+)?(?:[eE][+-]?0*[0-9]{1,9})?"


def _extend(matched: Matched) -> Matched:
    gathered: Matched = matched[0]
    gathered += matched[1:]
    return gathered


def _flatten(matched: Matched) -> list[Node | Token]:
    elements: list[Node | Token] = []
    for each in matched:
        if type(each) is list:
            elements += each
        else:
            elements.append(each)
    return elements


def build_body(elements: list[Node | Token], offset: int) -> Body:
    attributes: dict[str, Attribute] = {}
    for each in elements:
        if type(each) is Attribute and attributes.setdefault(each._name, each) is not each:
            raise Fault(each.start, f'"{each.name}" is set twice: expected each attribute only once')
    return Body(elements, attributes, offset)


def build_file(matched: Matched) -> File:
    return File((build_body(_flatten(matched[:-1]), 0), matched[-1]))


def _block(matched: Matched) -> Block:
    header, opener, *inside, closer = matched
    body = build_body(_flatten(inside), opener.end)
    return Block((*header, opener, body, closer), header[0].text, tuple(map(spelling, header[1:])))


def build_word(matched: Matched) -> Expression:
    token = matched[0]
    return ex.Literal(token, CONSTANTS[token.text]) if token.text in CONSTANTS else ex.Variable(matched)


def build_number(matched: Matched) -> ex.Literal:
    token = matched[0]
    if not (token.text.isdigit() or re.fullmatch(_NUMBER, token.text)):
        raise Fault(token.start, "invalid number: expected a form such as 1, 1.5 or 1e3; quote a version")
    return ex.Literal(token, number_value(token.text))


def build_string(matched: Matched) -> Template:
    value = unescape(matched[0].text[1:-1])
    return Template(matched, (value,) if value else ())


def _operation(matched: Matched) -> Expression:
    """Apply precedence to `operand operator operand ...`. All operators bind to the left."""
    chain = matched[0]
    stack = [chain[0]]
    for index in range(1, len(chain), 2):
        level = _PRECEDENCE[chain[index].text]
        while len(stack) > 1 and _PRECEDENCE[stack[-2].text] >= level:
            stack[-3:] = [ex.Binary(stack[-3:])]
        stack += chain[index : index + 2]
    while len(stack) > 1:
        stack[-3:] = [ex.Binary(stack[-3:])]
    result: Expression = stack[0]
    return result


def _traversal(matched: Matched) -> Expression:
    target: Expression = matched[0]
    steps, index = matched[1], 0
    while index < len(steps):
        inner = steps[index + 1]
        if type(inner) is not Token:
            target, index = ex.Index((target, *steps[index : index + 3])), index + 3
        elif inner.kind == "STAR":
            end = _splat_end(steps, index)
            target, index = ex.Splat((target, *steps[index:end])), end
        elif inner.kind == "NUMBER":
            target, index = ex.Index((target, steps[index], _legacy_index(inner))), index + 2
        else:
            target, index = ex.GetAttr((target, steps[index], inner)), index + 2
    return target


def _splat_end(steps: Matched, index: int) -> int:
    """`[*]` takes all the steps after it; `.*` takes only those that start with a dot."""
    takes_all, after_dot_star = steps[index].kind != "DOT", False
    while index < len(steps) and ((dotted := steps[index].kind == "DOT") or takes_all):
        inner = steps[index + 1]
        kind = inner.kind if dotted else None
        if kind == "NUMBER":
            steps[index + 1] = _legacy_index(inner)
        if kind == "STAR" and after_dot_star:
            raise Fault(inner.start, "a .* cannot follow another: expected [*] for nested splats")
        after_dot_star = dotted and (after_dot_star or kind == "STAR")
        index += 2 if dotted else 3
    return index


def _legacy_index(token: Token) -> ex.Literal:
    if "." in token.text:
        raise Fault(token.start, "indexes after a dot cannot be chained: expected brackets, as in [0][1]")
    return build_number([token])


BUILDERS: dict[str, Callable[[Matched], object]] = {
    "new_list": list,
    "extend": _extend,
    "file": build_file,
    "block": _block,
    "attribute": Attribute,
    "conditional": ex.Conditional,
    "operation": _operation,
    "traversal": _traversal,
    "unary": ex.Unary,
    "word": build_word,
    "number": build_number,
    "string": build_string,
    "template": lambda matched: build_template(*matched),
    "parenthesized": ex.Parenthesized,
    "call": lambda matched: ex.Call(_flatten(matched)),
    "tuple": lambda matched: ex.Tuple(_flatten(matched)),
    "object": lambda matched: ex.Object(_flatten(matched)),
    "for": lambda matched: ex.For(_flatten(matched)),
    "pair": ex.ObjectItem,
    "interpolation": Interpolation,
    "directive": lambda matched: Directive(_flatten(matched)),
}
