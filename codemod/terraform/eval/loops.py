"""For-expressions, count and for_each."""

from collections.abc import Mapping
from typing import NamedTuple

from codemod import syntax
from codemod.syntax import Site
from codemod.terraform.eval.budget import Budget
from codemod.terraform.eval.conversion import to_primitive, with_type
from codemod.terraform.eval.environment import Environment, Formula, strict_reader
from codemod.terraform.eval.filters import Filter, partly_known
from codemod.terraform.eval.values import Unknown, Value, failure, spoiled_by, unknown

STEPS_PER_INSTANCE = 10


def unknown_item(collection: Value) -> tuple[Value, Value]:
    """The key and the element that stand for every item of an unknown collection."""
    data = collection.data
    nothing = unknown(collection.why_unknown or "the collection is empty", collection)
    nothing.trail = collection.trail
    each = data.each if isinstance(data, Unknown) else None
    element = each.inside(collection) if each else nothing
    stated = collection.type
    if stated and stated.element and element is nothing:
        element = with_type(nothing, stated.element)
    return nothing, element


def iterations(
    key_name: str | None, value_name: str, collection: Value, env: Environment
) -> list[Environment]:
    items = collection.items() if collection.known else [unknown_item(collection)]
    env.budget.spend(len(items))
    return [env.binding({key_name or "": key, value_name: element}) for key, element in items]


def for_formula(node: syntax.For, site: Site[syntax.Expression]) -> Formula:
    source, key_name, value_name = node.collection, node.key_name, node.value_name
    condition, key, value, grouped = node.condition, node.key, node.value, node.grouped
    read = strict_reader(source, site)
    filters = condition and not grouped and isinstance(key, syntax.Variable) and key.name == key_name

    def formula(env: Environment) -> Value:
        collection = read(env, source)
        if collection.failed:
            return failure(collection.why_unknown, collection)
        if not isinstance(collection.data, (list, dict, Unknown)):
            return failure("a collection is required", collection)
        if condition and collection.is_empty and (tried := _try_condition(node, collection, env)).failed:
            return tried
        deciders = [collection.shape]
        keys: list[Value] = []
        values = []
        for inner in iterations(key_name, value_name, collection, env):
            if condition:
                deciders.append(to_primitive(inner.evaluate(condition), "bool"))
                if deciders[-1].data is False:
                    continue
            if key:
                keys.append(to_primitive(inner.evaluate(key), "string"))
            values.append(inner.later(value))
        by = None
        if filters and isinstance(collection.data, dict):
            by = Filter(collection, dict(zip(sorted(collection.data), deciders[1:], strict=True)))
        if spoiled := spoiled_by(*deciders, *keys):
            assert isinstance(spoiled.data, Unknown)
            if by and len(values) > 1 and not spoiled.failed and not any(d.is_null for d in deciders[1:]):
                kept = {each.string or "": item for each, item in zip(keys, values, strict=True)}
                return partly_known(spoiled.why_unknown, kept, by)
            spoiled.data.each = values[0] if len(values) == 1 and not grouped else None
            spoiled.data.sparse = True
            return spoiled.via(inputs=() if spoiled.data.each else tuple(values))
        if any(each.is_null for each in (*deciders[1:], *keys)):
            return failure("a key or a condition is null", *deciders, *keys)
        # One input for the lot, so that taking an element out does not copy them all.
        inputs = (by or Value(None, inputs=(*deciders, *keys)),)
        if key:
            return _map(keys, values, grouped, site, inputs)
        return Value(values, site, inputs=inputs, unordered=collection.unordered)

    return formula


def _try_condition(node: syntax.For, collection: Value, env: Environment) -> Value:
    """Terraform checks the condition once even where there is no item."""
    assert node.condition
    nothing = unknown("the collection is empty", collection)
    inner = env.binding({node.key_name or "": nothing, node.value_name: nothing})
    return to_primitive(inner.evaluate(node.condition), "bool")


def _map(
    keys: list[Value],
    values: list[Value],
    grouped: bool,
    site: Site[syntax.Expression],
    inputs: tuple[Value, ...],
) -> Value:
    groups: dict[str, list[Value]] = {}
    for key, value in zip(keys, values, strict=True):
        groups.setdefault(key.string or "", []).append(value)
    if grouped:
        return Value({name: Value(group) for name, group in groups.items()}, site, inputs=inputs)
    if len(groups) < len(values):
        return failure("two items have the same key", *inputs)
    return Value({name: group[0] for name, group in groups.items()}, site, inputs=inputs)


class Repeat(NamedTuple):
    key: str | int | None
    names: Mapping[str, Value]
    certain: bool = True
    disabled: bool = False
    wildcard: bool = False


def count_repeats(count: Value, budget: Budget) -> list[Repeat]:
    numbers = [option.number for option in count.options()]
    if None in numbers:
        index = unknown(count.why_unknown or "the count is not a number", count)
        return [Repeat(None, {"count": Value({"index": index})}, certain=False, wildcard=True)]
    sizes = [int(min(max(number or 0, 0), 2**53)) for number in numbers]
    budget.spend(max(sizes) * STEPS_PER_INSTANCE)
    return [
        Repeat(index, {"count": Value({"index": Value(index)})}, certain=index < min(sizes))
        for index in range(max(sizes))
    ]


def enabled_repeats(enabled: Value) -> list[Repeat]:
    switches = {option.boolean for option in enabled.options()}
    return [] if switches == {False} else [Repeat(None, {}, certain=switches == {True})]


def each_repeats(collection: Value, name: str, budget: Budget) -> list[Repeat]:
    if isinstance(collection.data, Unknown) and collection.data.complete:
        collection = Value(collection.data.entries, trail=collection.trail, inputs=collection.inputs)
    if not collection.known:
        filled = [option for option in collection.options() if not option.is_empty]
        if len(filled) == 1 and filled[0].known:
            return [repeat._replace(certain=False) for repeat in each_repeats(filled[0], name, budget)]
        return [disabled_repeat(collection, name)._replace(disabled=False)] if filled else []
    items = collection.items()
    budget.spend(len(items) * STEPS_PER_INSTANCE)
    return [
        Repeat(
            key.data if isinstance(key.data, (str, int)) else None,
            {name: Value({"key": key, "value": element})},
            wildcard=not key.known,
        )
        for key, element in items
    ]


def disabled_repeat(collection: Value, name: str) -> Repeat:
    key, element = unknown_item(collection)
    names = {name: Value({"key": key, "value": element, "index": key})}
    return Repeat(None, names, certain=False, disabled=True, wildcard=True)
