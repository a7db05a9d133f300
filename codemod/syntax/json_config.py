"""Terraform's JSON syntax as the attributes and blocks of the native one.

JSON does not mark blocks, so only those that Terraform itself defines become Blocks.
"""

import re
from collections.abc import Callable, Iterator
from typing import cast

from codemod.syntax.builders import build_body
from codemod.syntax.diagnosis import describe_character, locate
from codemod.syntax.errors import TOO_DEEP, Fault, ParseError
from codemod.syntax.expressions import Object, ObjectItem, Tuple, is_null
from codemod.syntax.json_values import read_json
from codemod.syntax.lexer import Lexer
from codemod.syntax.nodes import Attribute, Block, Body, Expression, Node, Token
from codemod.syntax.parser import read_expression
from codemod.syntax.templates import Template

_COMMENT_KEY = "//"
# For each kind of block ("" is the file), the blocks that it holds and their numbers of labels.
_RESOURCE_BLOCKS = {"lifecycle": 0, "dynamic": 1}
_BLOCKS = {
    "": {
        **dict.fromkeys(("resource", "data", "ephemeral", "action"), 2),
        **dict.fromkeys(("variable", "output", "module", "provider", "check", "run"), 1),
        **dict.fromkeys(("terraform", "locals", "moved", "import", "removed", "variables"), 0),
    },
    **dict.fromkeys(("resource", "data", "ephemeral", "removed"), _RESOURCE_BLOCKS),
    "provider": {"dynamic": 1},
    "dynamic": {"content": 0},
    "content": {"dynamic": 1},
    "variable": {"validation": 0},
    "check": {"data": 2},
    "terraform": {"required_providers": 0, "backend": 1, "cloud": 0},
}
# The attributes whose strings hold bare expressions.
_EXPRESSIONS = {
    **dict.fromkeys(("resource", "data", "ephemeral"), ("depends_on", "provider")),
    "module": ("depends_on", "providers"),
    "output": ("depends_on",),
    "variable": ("type",),
    "lifecycle": ("ignore_changes", "replace_triggered_by"),
    "dynamic": ("iterator",),
    "moved": ("from", "to"),
    "removed": ("from",),
    "import": ("to", "provider"),
}
# Terraform reads these without a scope, so `${` in their strings is plain text.
_PLAIN_BLOCKS = ("", "variable", "terraform", "required_providers", "backend", "cloud")
_PLAIN_ATTRIBUTES = (("output", "description"),)

_SOURCE_CHARACTER = re.compile(r"\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\.|.")


def parse_json(text: str, is_configuration: bool) -> Body:
    """The top level of a *.tf.json file, or else of a file of variables. Raises ParseError."""
    try:
        root = read_json(text)
        if is_configuration:
            return _body([item for each in _objects(root) for item in each.items], "", root.start)
        if not isinstance(root, Object):
            raise Fault(root.start, "expected a JSON object that maps variables to values")
        items = [item for item in root.items if item.name != _COMMENT_KEY]
        return build_body([_attribute(item, item.value) for item in items], root.start)
    except Fault as fault:
        raise locate(fault, text) from None
    except RecursionError:
        # Deep templates within deep JSON: each is within the limit, but not the two together.
        raise ParseError(TOO_DEEP) from None


def _objects(value: Expression) -> list[Object]:
    """Wherever Terraform wants an object, it also takes an array of them, or null."""
    candidates = value.items if isinstance(value, Tuple) else (value,)
    for each in candidates:
        if not isinstance(each, Object) and not is_null(each):
            raise Fault(each.start, "expected a JSON object, or an array of objects")
    return [each for each in candidates if isinstance(each, Object)]


def _body(items: list[ObjectItem], owner: str, offset: int) -> Body:
    elements: list[Node | Token] = []
    for item in items:
        name = str(item.name)
        if name in _BLOCKS.get(owner, ()):
            elements += _blocks(item, name, (), _BLOCKS[owner][name])
        elif name != _COMMENT_KEY:
            elements.append(_attribute(item, _value(item.value, owner, name)))
    return build_body(elements, offset)


def _blocks(item: ObjectItem, type: str, labels: tuple[str, ...], count: int) -> Iterator[Block]:
    """A block starts at its last key, or at its brace if it is one of an array."""
    for each in _objects(item.value):
        if len(labels) < count:
            for inner in each.items:
                if inner.name != _COMMENT_KEY or not isinstance(inner.value, Template):
                    yield from _blocks(inner, type, (*labels, str(inner.name)), count)
        else:
            header = item.key.elements if each is item.value else ()
            body = _body(list(each.items), type, each.opener.end)
            yield Block((*header, each.opener, body, each.closer), type, labels)


def _attribute(item: ObjectItem, value: Expression) -> Attribute:
    return Attribute((*item.key.elements, item.equals, value))


def _value(value: Expression, owner: str, name: str) -> Expression:
    if name in _EXPRESSIONS.get(owner, ()):
        return cast(Expression, _map_strings(value, _as_expression))
    if owner in _PLAIN_BLOCKS or (owner, name) in _PLAIN_ATTRIBUTES:
        return value
    return cast(Expression, _map_strings(value, _as_template))


def _map_strings(node: Node | Token, read: Callable[[Template], Expression]) -> Node | Token:
    if isinstance(node, Template):
        return read(node)
    if isinstance(node, ObjectItem):
        if node.name == _COMMENT_KEY:
            return node
        return ObjectItem(
            (_as_template(cast(Template, node.key)), node.equals, _map_strings(node.value, read))
        )
    if isinstance(node, Object | Tuple):
        return type(node)([_map_strings(element, read) for element in node.elements])
    return node


def _as_expression(string: Template) -> Expression:
    lexer = Lexer(str(string.literal))
    try:
        return _read_within(string, lexer, lexer.tokens(lines_count=False))
    except Fault:
        return _as_template(string)


def _as_template(string: Template) -> Expression:
    text = str(string.literal)
    if "${" not in text and "%{" not in text:
        return string
    lexer = Lexer(text)
    template = cast(Template, _read_within(string, lexer, lexer.bare_template()))
    opener = Token("QUOTE", '"', string.start, string.start + 1)
    closer = Token("QUOTE_END", '"', string.end - 1, string.end)
    return Template((opener, *template.elements[1:-1], closer), template.parts)


def _read_within(string: Template, lexer: Lexer, tokens: Iterator[Token]) -> Expression:
    """Parse the decoded text of a string, giving each token its offsets in the file."""
    source = cast(Token, string.elements[0]).text[1:-1]
    offsets = [string.start + 1 + match.start() for match in _SOURCE_CHARACTER.finditer(source)]
    offsets.append(string.end - 1)
    placed = (token._replace(start=offsets[token.start], end=offsets[token.end]) for token in tokens)
    try:
        return read_expression(lexer, placed)
    except Fault as fault:
        message = fault.message or describe_character(lexer.text[fault.offset])
        raise Fault(string.start, f"in this string, {message}") from None


def json_blocks(type: str, value: Expression) -> list[Block]:
    """An attribute's value as nested blocks, for a reader who knows that it is one."""
    blocks = []
    for each in value.items if isinstance(value, Tuple) else (value,):
        if isinstance(each, Object):
            body = build_body([_attribute(item, item.value) for item in each.items], each.opener.end)
            blocks.append(Block((each.opener, body, each.closer), type, ()))
    return blocks
