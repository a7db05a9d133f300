"""Rewrites code that is copied to a place where its names would mean something else."""

from collections.abc import Mapping
from pathlib import Path

from codemod import syntax
from codemod.edit import operand
from codemod.syntax import Document, Site, parse_expression, to_hcl
from codemod.terraform import Module, RootConfig, Scope, Workspace
from codemod.terraform.config.references import Reference, find

_NOWHERE = Path("copied.tf")


def substituted(code: str, names: Mapping[str, str], *, is_body: bool = False) -> str:
    """With other code for references such as `each.key`. A body is arguments and blocks."""
    if not names:
        return code
    opening, closing = ("x {\n", "\n}\n") if is_body else ("x = (", "\n)\n")
    document = Document(_NOWHERE, (opening + code + closing).encode("utf-8", "surrogateescape"))
    whole = Reference(Site(document, document.item(document.outline[0])))
    found = [(each, new) for name, new in names.items() for each in find(whole, name)]
    text = document.text
    for each, new in sorted(found, key=lambda pair: -pair[0].node.start):
        stands_alone = each.parent and isinstance(each.parent.node, syntax.Attribute | syntax.Interpolation)
        text = text[: each.node.start] + (new if stands_alone else operand(new)) + text[each.node.end :]
    return text[len(opening) : -len(closing)]


def folded(workspace: Workspace, module: Module, code: str) -> str:
    """A constant is worked out, and so is a conditional whose condition is one."""
    node = parse_expression(code + "\n")
    while isinstance(node, syntax.Parenthesized):
        node = node.expression
    site = Site(Document(_NOWHERE, code.encode("utf-8", "surrogateescape")), node)

    def value(part: syntax.Expression) -> object:
        if any(isinstance(each, syntax.Variable) for each in syntax.walk(part)):
            return site
        return Scope(workspace, RootConfig(module.folder), module).evaluate(site.at(part)).data

    if isinstance(data := value(node), str | bool | int | None):
        return to_hcl(data)
    if not isinstance(node, syntax.Conditional):
        return site.text
    arms = [folded(workspace, module, site.at(arm).text) for arm in (node.when_true, node.when_false)]
    if isinstance(holds := value(node.condition), bool):
        return arms[not holds]
    return f"{site.at(node.condition).text} ? {operand(arms[0])} : {operand(arms[1])}"


def is_any(collection: str) -> str:
    """Code that tells whether a `dynamic` block has an element."""
    node = parse_expression(collection + "\n")
    if sides := _full_and_empty(node):
        assert isinstance(node, syntax.Conditional)
        condition = collection[node.condition.start : node.condition.end]
        return condition if sides[0] is node.when_true else _negated(condition)
    return f"length({collection}) > 0"


def only_element(collection: str, *, key: bool = False) -> str:
    """Code for the value or the key of a `dynamic` block's one element."""
    sides = _full_and_empty(parse_expression(collection + "\n"))
    if sides and not key:
        return collection[sides[0].items[0].start : sides[0].items[0].end]
    return f"one([for key, value in {collection} : {'key' if key else 'value'}])"


def _full_and_empty(node: syntax.Node) -> tuple[syntax.Tuple, syntax.Tuple] | None:
    """The arms of `condition ? [item] : []`, or of its reverse."""
    arms = (node.when_true, node.when_false) if isinstance(node, syntax.Conditional) else ()
    lists = sorted((arm for arm in arms if isinstance(arm, syntax.Tuple)), key=lambda arm: len(arm.items))
    return (lists[1], lists[0]) if [len(each.items) for each in lists] == [0, 1] else None


def _negated(code: str) -> str:
    node = parse_expression(code + "\n")
    if isinstance(node, syntax.Binary) and (opposite := {"==": "!=", "!=": "=="}.get(node.operator)):
        return f"{code[: node.left.end]} {opposite} {code[node.right.start :]}"
    return f"!{operand(code)}"
