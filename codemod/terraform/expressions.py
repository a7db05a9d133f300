"""Evaluates an expression from the files alone."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import Any
from unicodedata import normalize

from codemod import syntax
from codemod.syntax import Expression
from codemod.terraform import functions, operators
from codemod.terraform.conversion import to_primitive, unified_with
from codemod.terraform.environment import Environment
from codemod.terraform.limits import MAX_DEPTH
from codemod.terraform.selection import select, splat
from codemod.terraform.values import Lazy, Step, Unknown, Value, failure, spoiled_by, unknown


def evaluate(node: Expression, env: Environment) -> Value:
    budget = env.namespace.budget
    budget.spend(1)
    if budget.depth >= MAX_DEPTH:
        return unknown(f"it is more than {MAX_DEPTH} references or operators deep")
    budget.depth += 1
    try:
        return _EVALUATORS[type(node)](node, env)
    finally:
        budget.depth -= 1


def later(node: Expression, env: Environment) -> Value:
    return Lazy(partial(evaluate, node, env))


def _computed(value: Value, node: Expression, env: Environment) -> Value:
    """Give a fresh result the expression that computed it as its origin."""
    if value.origin is not None or value.trail or value.gap:
        return value
    result = value.via()
    result.origin = env.site(node)
    return result


def _literal(node: syntax.Literal, env: Environment) -> Value:
    return Value(node.value, env.site(node))


def _tuple(node: syntax.Tuple, env: Environment) -> Value:
    env.namespace.budget.spend(len(node.items))
    return Value([later(item, env) for item in node.items], env.site(node))


@lru_cache(maxsize=4096)
def _items(node: syntax.Object) -> list[tuple[str | None, Expression, Expression]]:
    """One object is evaluated again in every run."""
    return [(item.name, item.key, item.value) for item in node.items]


def _object(node: syntax.Object, env: Environment) -> Value:
    items = _items(node)
    env.namespace.budget.spend(len(items))
    entries: dict[str, Value] = {}
    keys = []
    for name, key, value in items:
        if name is None:
            keys.append(to_primitive(evaluate(key, env), "string"))
            name = keys[-1].string
        if name is not None:
            entries[name] = Lazy(partial(evaluate, value, env))
    if all(key.string is not None for key in keys):
        return Value(entries, env.site(node), inputs=tuple(keys))
    if any(key.failed or key.is_null for key in keys):
        return failure("a key must be a string", *keys)
    values = (later(item.value, env) for item in node.items)
    return Value(
        Unknown("one of its keys is unknown", entries=entries, not_null=True), inputs=(*keys, *values)
    )


@lru_cache(maxsize=4096)
def _steps(node: Expression) -> tuple[Expression, list[str | Expression], list[str]]:
    """What a traversal starts from, its steps, and the first few names if it starts from a variable."""
    steps: list[str | Expression] = []
    root: Expression = node
    while isinstance(root, syntax.GetAttr | syntax.Index):
        steps.append(root.name if isinstance(root, syntax.GetAttr) else root.key)
        root = root.target
    steps.reverse()
    if not isinstance(root, syntax.Variable):
        return root, steps, []
    names = [root.name]
    for step in steps[:3]:
        if not isinstance(step, str):
            break
        names.append(step)
    return root, steps, names


def _traversal(node: syntax.Variable | syntax.GetAttr | syntax.Index, env: Environment) -> Value:
    root, steps, names = _steps(node)
    if not names:
        return _follow(evaluate(root, env), steps, env)
    if names[0] in env.names:
        value, taken = env.names[names[0]], 1
    else:
        value, taken = env.namespace.resolve(names)
    result = _follow(value, steps[taken - 1 :], env)
    if names[0] not in ("var", "local", "module", "each"):
        return result
    site = env.site(node)
    return result.via((Step(" ".join(site.text.split()), site),))


def _follow(value: Value, steps: Sequence[str | Expression | None], env: Environment) -> Value:
    for position, step in enumerate(steps):
        if step is None:
            return splat(value, partial(_follow, steps=steps[position + 1 :], env=env))
        value = select(value, Value(step) if isinstance(step, str) else evaluate(step, env))
    return value


def _splat(node: syntax.Splat, env: Environment) -> Value:
    if None in node.steps and ".*" in env.site(node).text.replace(" ", ""):
        return unknown("a legacy splat inside a splat is not followed", evaluate(node.target, env))
    return _follow(evaluate(node.target, env), (None, *node.steps), env)


def _template(node: syntax.Template, env: Environment) -> Value:
    if node.literal is not None:
        return Value(normalize("NFC", node.literal), env.site(node))
    if len(node.parts) == 1 and isinstance(node.parts[0], syntax.Interpolation):
        return evaluate(node.parts[0].expression, env)
    return _computed(_text(node.parts, env), node, env)


def _text(parts: Sequence[object], env: Environment) -> Value:
    return _joined([_text_part(part, env) for part in parts], env)


def _joined(pieces: list[Value], env: Environment, *inputs: Value) -> Value:
    if spoiled := spoiled_by(*pieces, *inputs):
        assert isinstance(spoiled.data, Unknown)
        spoiled.data.not_null = not spoiled.failed
        return spoiled
    if any(piece.string is None for piece in pieces):
        return failure("a template cannot hold null", *pieces)
    texts = [piece.string or "" for piece in pieces]
    env.namespace.budget.spend(sum(map(len, texts)) // 64)
    return Value("".join(texts), inputs=(*pieces, *inputs))


def _text_part(part: object, env: Environment) -> Value:
    if isinstance(part, str):
        return Value(part)
    if isinstance(part, syntax.Interpolation):
        return to_primitive(evaluate(part.expression, env), "string")
    if isinstance(part, syntax.TemplateIf):
        arms = (Lazy(partial(_text, parts, env)) for parts in (part.then_parts, part.else_parts))
        return operators.conditional(_as_bool(part.condition, env), *arms, null_arm=True)
    assert isinstance(part, syntax.TemplateFor)
    collection = evaluate(part.collection, env)
    if collection.known and not isinstance(collection.data, list | dict):
        return failure("a collection is required", collection)
    pieces = [_text(part.parts, inner) for inner in _iterations(part, collection, env)]
    if collection.unordered:
        return unknown("the order of a set is not followed", collection, *pieces)
    return _joined(pieces, env, collection.shape)


def unknown_item(collection: Value) -> tuple[Value, Value]:
    """The key and the element that stand for every item of an unknown collection."""
    data = collection.data
    nothing = unknown(collection.why_unknown or "the collection is empty", collection)
    nothing.trail = collection.trail
    each = data.each if isinstance(data, Unknown) else None
    return nothing, each.inside(collection) if each else nothing


def _iterations(
    node: syntax.For | syntax.TemplateFor, collection: Value, env: Environment
) -> list[Environment]:
    items = collection.items() if collection.known else [unknown_item(collection)]
    env.namespace.budget.spend(len(items))
    return [env.binding({node.key_name or "": key, node.value_name: element}) for key, element in items]


def _for(node: syntax.For, env: Environment) -> Value:
    collection = evaluate(node.collection, env)
    if collection.failed:
        return failure(collection.why_unknown, collection)
    if collection.known and not isinstance(collection.data, list | dict):
        return failure("a collection is required", collection)
    deciders = [collection.shape]
    keys: list[Value] = []
    values = []
    for inner in _iterations(node, collection, env):
        if node.condition:
            deciders.append(to_primitive(evaluate(node.condition, inner), "bool"))
            if deciders[-1].data is False:
                continue
        if node.key:
            keys.append(to_primitive(evaluate(node.key, inner), "string"))
        values.append(later(node.value, inner))
    if spoiled := spoiled_by(*deciders, *keys):
        assert isinstance(spoiled.data, Unknown)
        spoiled.data.each = values[0] if len(values) == 1 and not node.grouped else None
        return spoiled.via(inputs=() if spoiled.data.each else tuple(values))
    if any(value.is_null for value in (*deciders[1:], *keys)):
        return failure("a key or a condition is null", *deciders, *keys)
    site = env.site(node)
    # One input for the lot, so that taking an element out does not copy them all.
    inputs = (Value(None, inputs=(*deciders, *keys)),)
    if not node.key:
        return Value(values, site, inputs=inputs, unordered=collection.unordered)
    groups: dict[str, list[Value]] = {}
    for key, value in zip(keys, values, strict=True):
        groups.setdefault(key.string or "", []).append(value)
    if node.grouped:
        return Value({name: Value(group) for name, group in groups.items()}, site, inputs=inputs)
    if len(groups) < len(values):
        return failure("two items have the same key", *inputs)
    return Value({name: group[0] for name, group in groups.items()}, site, inputs=inputs)


def _call(node: syntax.Call, env: Environment) -> Value:
    name = node.name.removeprefix("core::")
    arguments = [later(argument, env) for argument in node.arguments]
    if name in ("try", "can"):
        arguments = [
            Lazy(partial(_surfacing_failure, argument, env)) if _builds_collection(argument) else value
            for argument, value in zip(node.arguments, arguments, strict=True)
        ]
    if node.expands and arguments:
        last = arguments[-1]
        if not isinstance(last.data, list):
            return spoiled_by(*arguments) or failure("only a list can be expanded", *arguments)
        arguments[-1:] = last.elements()
        result = functions.call(name, arguments, env.namespace.budget).via(inputs=(last.shape,))
    else:
        result = env.namespace.call_function(name, arguments) or functions.call(
            name, arguments, env.namespace.budget
        )
    return _computed(result, node, env)


@lru_cache(maxsize=4096)
def _builds_collection(node: Expression) -> bool:
    if isinstance(node, syntax.Tuple | syntax.Object) and not node.items:
        return False
    builders = (syntax.Tuple, syntax.Object, syntax.For, syntax.Splat)
    return any(isinstance(part, builders) for part in syntax.walk(node))


def _surfacing_failure(node: Expression, env: Environment) -> Value:
    """Elements are lazy, but `try` must see it when one of them fails."""
    value = evaluate(node, env)
    waiting = [value]
    while waiting:
        part = waiting.pop()
        env.namespace.budget.spend(1)
        if part.failed:
            return part if part is value else failure(part.why_unknown, part)
        # What came through a reference cannot fail here: it would have failed where it is defined.
        if isinstance(part.data, list | dict) and (part is value or not part.trail):
            waiting.extend(part.data.values() if isinstance(part.data, dict) else part.data)
    return value


def _conditional(node: syntax.Conditional, env: Environment) -> Value:
    arms = (node.when_true, node.when_false)
    null_arm = any(isinstance(arm, syntax.Literal) and arm.value is None for arm in arms)
    values = [later(arm, env) for arm in arms]
    result = operators.conditional(_as_bool(node.condition, env), *values, null_arm=null_arm)
    if null_arm or result.is_empty or not isinstance(result.data, list | dict):
        return result
    env.namespace.budget.spend(len(result.data))
    result = unified_with(result, values)
    if (
        isinstance(result.data, list)
        and result.literal
        and not result.type
        and any(value.is_set for value in values)
    ):
        return functions.call("toset", [result], env.namespace.budget)
    return result


def _as_bool(node: Expression, env: Environment) -> Value:
    value = evaluate(node, env)
    return to_primitive(value, "bool") if isinstance(value.data, str) else value


def _binary(node: syntax.Binary, env: Environment) -> Value:
    operand = _as_bool if node.operator in ("&&", "||") else evaluate
    left, right = operand(node.left, env), Lazy(partial(operand, node.right, env))
    return _computed(operators.binary(node.operator, left, right, env.namespace.budget), node, env)


def _unary(node: syntax.Unary, env: Environment) -> Value:
    operand = _as_bool if node.operator == "!" else evaluate
    return _computed(operators.unary(node.operator, operand(node.operand, env)), node, env)


def _parenthesized(node: syntax.Parenthesized, env: Environment) -> Value:
    return evaluate(node.expression, env)


_EVALUATORS: dict[type[Expression], Callable[[Any, Environment], Value]] = {
    syntax.Binary: _binary,
    syntax.Call: _call,
    syntax.Conditional: _conditional,
    syntax.For: _for,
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
