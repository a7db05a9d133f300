"""Evaluates an expression from the files alone.

One expression is evaluated again in every instance, so its tree is read once, into a formula.
The formulas of its parts are made when they are first needed.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any
from unicodedata import normalize

from codemod import syntax
from codemod.syntax import Document, Expression, Site
from codemod.terraform.config.types import BOOL, NUMBER, STRING, Type
from codemod.terraform.eval import function_calls as functions
from codemod.terraform.eval import operators
from codemod.terraform.eval.conversion import to_primitive, with_type
from codemod.terraform.eval.environment import Environment, Formula, strict_reader
from codemod.terraform.eval.indexing import member, select, splat
from codemod.terraform.eval.loops import for_formula
from codemod.terraform.eval.passing_functions import first_to_pass
from codemod.terraform.eval.templates import as_bool, text_of
from codemod.terraform.eval.values import Lazy, Step, Unknown, Value, failure, spoiled_by, unknown

# A reference that starts with one of these is a hop of a chain.
_HOPS = ("var", "local", "module", "each")
# Their result would not show that an element of an argument fails.
_DROPPING_ELEMENTS = frozenset(
    {"can", "coalesce", "coalescelist", "element", "keys", "length", "lookup", "slice", "try", "zipmap"}
)


class Formulas(dict[Expression, Formula]):
    """Those of one project."""

    def add(self, node: Expression, document: Document) -> Formula:
        formula = self[node] = _MAKERS[type(node)](node, Site(document, node))
        return formula


def _constant(value: Value) -> Formula:
    return lambda env: value


def _computed(value: Value, site: Site[Expression], type_: Type | None = None) -> Value:
    """Give a fresh result the expression that computed it as its origin, and an unknown one its type."""
    if type_ and isinstance(value.data, Unknown):
        value = with_type(value, type_)
    if value.origin is not None or value.trail or value.missing_key:
        return value
    result = value.via()
    result.origin = site
    return result


def _literal(node: syntax.Literal, site: Site[Expression]) -> Formula:
    return _constant(Value(node.value, site))


def _tuple(node: syntax.Tuple, site: Site[Expression]) -> Formula:
    items = node.items
    if not items:
        return _constant(Value([], site))

    def formula(env: Environment) -> Value:
        env.budget.spend(len(items))
        return Value(list(map(env.later, items)), site)

    return formula


def _object(node: syntax.Object, site: Site[Expression]) -> Formula:
    items = node.items
    if not items:
        return _constant(Value({}, site))
    entries = {name: item for item in items if (name := item.name) is not None}
    if len(entries) < len(items):
        return _computed_object(node, site)

    def formula(env: Environment) -> Value:
        env.budget.spend(len(items))
        return Value({name: Lazy(_entry, item, env) for name, item in entries.items()}, site)

    return formula


def _computed_object(node: syntax.Object, site: Site[Expression]) -> Formula:
    """One with a key that is computed, or repeated."""
    items = [(item.name, item) for item in node.items]

    def formula(env: Environment) -> Value:
        env.budget.spend(len(items))
        entries: dict[str, Value] = {}
        keys = []
        for name, item in items:
            if name is None:
                keys.append(to_primitive(env.evaluate(item.key), "string"))
                name = keys[-1].string
            if name is not None:
                entries[name] = Lazy(_entry, item, env)
        if not keys:
            return Value(entries, site)
        if all(key.string is not None for key in keys):
            return Value(entries, site, inputs=tuple(keys))
        if any(key.failed or key.is_null for key in keys):
            return failure("a key must be a string", *keys)
        values = (Lazy(_entry, item, env) for _, item in items)
        return Value(
            Unknown("one of its keys is unknown", entries=entries, not_null=True), inputs=(*keys, *values)
        )

    return formula


def _entry(item: syntax.ObjectItem, env: Environment) -> Value:
    return env.evaluate(item.value)


def _traversal(node: Expression, site: Site[Expression]) -> Formula:
    steps: list[str | Expression] = []
    root = node
    while isinstance(root, (syntax.GetAttr, syntax.Index)):
        steps.append(root.name if isinstance(root, syntax.GetAttr) else root.key)
        root = root.target
    steps.reverse()
    if isinstance(root, syntax.Variable):
        return _reference(root.name, steps, site)
    read = strict_reader(root, site)
    return lambda env: _follow(read(env, root), steps, env)


def _reference(first: str, steps: list[str | Expression], site: Site[Expression]) -> Formula:
    names: tuple[str, ...] = (first,)
    for step in steps[: 1 if first in _HOPS else 3]:
        if not isinstance(step, str):
            break
        names += (step,)
    hop = (Step(" ".join(site.text.split()), site),) if first in _HOPS else ()

    def formula(env: Environment) -> Value:
        value, taken = (env.names[first], 1) if first in env.names else env.namespace.resolve(names)
        if taken <= len(steps):
            value = _follow(value, steps[taken - 1 :], env)
        return value.via(hop) if hop else value

    return formula


def _follow(value: Value, steps: Sequence[str | Expression | None], env: Environment) -> Value:
    for position, step in enumerate(steps):
        if step is None:
            return splat(value, partial(_follow, steps=steps[position + 1 :], env=env))
        value = member(value, step) if isinstance(step, str) else select(value, env.evaluate(step))
    return value


def _splat(node: syntax.Splat, site: Site[Expression]) -> Formula:
    target, steps = node.target, node.steps
    if None in steps and ".*" in site.text.replace(" ", ""):
        return lambda env: unknown("a legacy splat inside a splat is not followed", env.evaluate(target))
    return lambda env: _follow(env.evaluate(target), (None, *steps), env)


def _template(node: syntax.Template, site: Site[Expression]) -> Formula:
    if (literal := node.literal) is not None:
        return _constant(Value(normalize("NFC", literal), site))
    parts = node.parts
    if len(parts) == 1 and isinstance(parts[0], syntax.Interpolation):
        return _parenthesized(parts[0], site)
    return lambda env: _computed(text_of(parts, env), site, STRING)


def _call(node: syntax.Call, site: Site[Expression]) -> Formula:
    name, expands = node.name.removeprefix("core::"), node.expands
    # Each argument, with what evaluates it.
    readers = [
        (strict_reader(each, site) if name in _DROPPING_ELEMENTS else Environment.evaluate, each)
        for each in node.arguments
    ]

    if name == "try" and readers and not expands:
        return lambda env: _computed(first_to_pass(read(env, each) for read, each in readers), site)

    def formula(env: Environment) -> Value:
        arguments = [read(env, each) for read, each in readers]
        if not expands:
            own = env.namespace.call_function(name, arguments)
            return _computed(own or functions.call(name, arguments, env.budget), site)
        last = arguments[-1]
        if not isinstance(last.data, list):
            return spoiled_by(*arguments) or failure("only a list can be expanded", *arguments)
        arguments[-1:] = last.elements()
        return _computed(functions.call(name, arguments, env.budget).via(inputs=(last.shape,)), site)

    return formula


def _conditional(node: syntax.Conditional, site: Site[Expression]) -> Formula:
    condition, arms = node.condition, (node.when_true, node.when_false)
    is_null = [isinstance(arm, syntax.Literal) and arm.value is None for arm in arms]

    def formula(env: Environment) -> Value:
        choice = as_bool(condition, env)
        if True in is_null:
            values = (env.later(arms[0]), env.later(arms[1]))
            return operators.or_null(choice, values, values[is_null[0]])
        return operators.conditional(choice, (env.evaluate(arms[0]), env.evaluate(arms[1])), env.budget)

    return formula


def _binary(node: syntax.Binary, site: Site[Expression]) -> Formula:
    left, symbol, right = node.left, node.operator, node.right
    type_ = operators.result_type(symbol)
    read_left, read_right = strict_reader(left, site), strict_reader(right, site)

    def formula(env: Environment) -> Value:
        if symbol in ("&&", "||"):
            return _computed(operators.logical(symbol, env.evaluate(left), env.evaluate(right)), site, BOOL)
        result = operators.binary(symbol, read_left(env, left), read_right(env, right), env.budget)
        return _computed(result, site, type_)

    return formula


def _unary(node: syntax.Unary, site: Site[Expression]) -> Formula:
    symbol, operand = node.operator, node.operand

    def formula(env: Environment) -> Value:
        value = as_bool(operand, env) if symbol == "!" else env.evaluate(operand)
        return _computed(operators.unary(symbol, value), site, BOOL if symbol == "!" else NUMBER)

    return formula


def _parenthesized(node: syntax.Parenthesized | syntax.Interpolation, site: Site[Expression]) -> Formula:
    inner = node.expression
    return lambda env: env.evaluate(inner)


_MAKERS: dict[type[Expression], Callable[[Any, Site[Expression]], Formula]] = {
    syntax.Binary: _binary,
    syntax.Call: _call,
    syntax.Conditional: _conditional,
    syntax.For: for_formula,
    syntax.GetAttr: _traversal,
    syntax.Index: _traversal,
    syntax.Literal: _literal,
    syntax.Object: _object,
    syntax.Parenthesized: _parenthesized,
    syntax.Splat: _splat,
    syntax.Template: _template,
    syntax.Tuple: _tuple,
    syntax.Unary: _unary,
    syntax.Variable: _traversal,
}
