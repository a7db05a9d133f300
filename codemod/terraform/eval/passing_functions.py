"""The functions that only pass values on, such as `merge` and `try`. The values keep their origins."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from operator import attrgetter

from codemod.terraform.config.types import ANY, COLLECTIONS, PRIMITIVES, STRING, Type, made
from codemod.terraform.eval.budget import STEPS_PER_ELEMENT, Budget
from codemod.terraform.eval.conversion import (
    Converter,
    NotPlain,
    fingerprint,
    is_primitive,
    to_collection,
    to_primitive,
    with_type,
)
from codemod.terraform.eval.environment import whole
from codemod.terraform.eval.indexing import select
from codemod.terraform.eval.inference import common_type, type_of
from codemod.terraform.eval.values import Lazy, Step, Unknown, Value, failure, one_of, spoiled_by, unknown

Arguments = Sequence[Value]


def typed_result(result: Value, type_: Type | None) -> Value:
    """A fresh result, and its elements, with the type that the function gives."""
    if type_ is None or result.failed or is_primitive(result):
        return result
    result = with_type(result, type_)
    if type_.element and type_.element.kind in COLLECTIONS:
        if isinstance(result.data, list):
            result.data = [typed_result(each, type_.element) for each in result.data]
        elif isinstance(result.data, dict):
            result.data = {key: typed_result(each, type_.element) for key, each in result.data.items()}
    return result


def _list_like(source: Value, budget: Budget) -> Type | None:
    """Lists, sets and maps give lists, while tuples and objects give tuples."""
    given = type_of(source, budget) if source.type else ANY
    return made("list", given.element) if given.element else None


def spoiled_result(arguments: Arguments) -> Value:
    return spoiled_by(*arguments) or failure("an argument has the wrong type", *arguments)


def _kind(value: Value, budget: Budget) -> str:
    """That of its type, without a look at its elements."""
    if value.type and not value.type.sample:
        return value.type.kind
    if isinstance(value.data, (list, dict)):
        return "tuple" if isinstance(value.data, list) else "object"
    return type_of(value, budget).kind


def _cannot_fail(value: Value) -> bool:
    data = value.data
    return not isinstance(data, Unknown) or ((data.sound or data.not_null) and not data.may_fail)


def _first(arguments: Iterable[Value], skip: Callable[[Value], bool], sure: Callable[[Value], bool]) -> Value:
    skipped: list[Value] = []
    undecided: list[Value] = []
    for argument in arguments:
        if skip(argument):
            skipped.append(argument)
            continue
        for missing in reversed(skipped):
            argument = argument.instead_of(missing)
        undecided.append(argument)
        if sure(argument):
            break
    if not undecided:
        return failure("no argument has a value", *skipped)
    return undecided[0] if len(undecided) == 1 else one_of(undecided[0].why_unknown, undecided)


def first_to_pass(arguments: Iterable[Value]) -> Value:
    """What `try` gives. It takes no more arguments than it needs."""
    return _first(arguments, attrgetter("failed"), _cannot_fail)


def _try(arguments: Arguments, budget: Budget) -> Value:
    return first_to_pass(arguments)


def _can(arguments: Arguments, budget: Budget) -> Value:
    [value] = arguments
    if value.failed or value.known:
        return Value(not value.failed, inputs=(value,))
    return unknown(value.why_unknown, value)


def _coalesce(arguments: Arguments, budget: Budget) -> Value:
    def sure(value: Value) -> bool:
        return value.known or (isinstance(value.data, Unknown) and value.data.path == ("id",))

    common = common_type(arguments, budget)
    if common is None:
        return failure("all arguments of coalesce() must have the same type", *arguments)
    # An argument that cannot be converted after all is passed over, as a null is.
    converted = [Lazy(_or_null, each, common, budget) for each in arguments]
    empty = "" if common is not ANY else None
    return _first(converted, lambda value: value.data is None or value.data == empty, sure)


def _or_null(value: Value, common: Type, budget: Budget) -> Value:
    unified = Converter(budget).unified(value, common)
    if unified.data is not value.data and whole(unified, budget).failed:
        return Value(None, inputs=(value,))
    if isinstance(unified.data, (list, dict)):
        # A key can still be added to it, if the types allow.
        unified.unified = value.unified
    return unified


def _coalescelist(arguments: Arguments, budget: Budget) -> Value:
    if any(_kind(argument, budget) not in ("list", "tuple", "unseen") for argument in arguments):
        return failure("coalescelist() takes only lists", *arguments)
    return _first(arguments, lambda value: value.is_empty, lambda value: value.known)


def _lookup(arguments: Arguments, budget: Budget) -> Value:
    container, key, *default = arguments
    if container.is_null or _kind(container, budget) not in ("map", "object", "unseen") or key.is_null:
        return failure("lookup() needs a map and a key", *arguments)
    key = to_primitive(key, "string")
    if key.failed:
        return key
    if default and container.type and container.type.kind == "map":
        element = type_of(container, budget).element or ANY
        converted = Converter(budget).convert(default[0], element)
        if converted.failed:
            return failure("the default of lookup() must have the type of the map's elements", *arguments)
        default = [converted]
    return _try([select(container, key), *default], budget)


def _merge(arguments: Arguments, budget: Budget) -> Value:
    kinds = [_kind(argument, budget) for argument in arguments]
    # Terraform checks no type after a bare null.
    checked = kinds[: kinds.index("any")] if "any" in kinds else kinds
    if not {"map", "object", "unseen"}.issuperset(checked):
        return failure("merge() takes only maps and objects", *arguments)
    if set(kinds) == {"object"} and all(argument.is_null for argument in arguments):
        [first, *others] = {type_of(argument, budget) for argument in arguments}
        if first.fields and not others:
            return failure("merge() cannot make an object from nulls of its type", *arguments)
    entries: dict[str, Value] = {}
    undecided: list[Value] = []
    reason = ""
    for argument in arguments:
        data = argument.data
        if isinstance(data, dict):
            for key in data:
                if key in entries and (lost := whole(entries[key], budget)).failed:
                    return failure(lost.why_unknown, lost)
            entries.update(zip(sorted(data), argument.elements(), strict=True))
        elif (isinstance(data, list) and data) or is_primitive(argument):
            return spoiled_result(arguments)
        elif not argument.is_empty:
            reason = argument.why_unknown or "it is a whole resource"
            budget.spend(len(entries))
            overriding = unknown(reason, argument)
            entries = {key: one_of(reason, (entry, overriding)) for key, entry in entries.items()}
            entries.update(argument.entries)
            undecided.append(argument)
    shapes = (Value(None, inputs=tuple(argument.shape for argument in arguments)),)
    types = {type_of(argument, budget) for argument in arguments} if set(kinds) == {"map"} else set()
    type_ = types.pop() if len(types) == 1 else None
    if reason:
        rest = undecided[0] if len(undecided) == 1 else unknown(reason, *undecided)
        return Value(Unknown(reason, entries=entries, rest=rest, not_null=True), inputs=shapes, type=type_)
    return Value(entries, inputs=shapes, type=type_)


def _concat(arguments: Arguments, budget: Budget) -> Value:
    kinds = {_kind(argument, budget) for argument in arguments}
    if not kinds <= {"list", "tuple", "unseen"} or any(argument.is_null for argument in arguments):
        return failure("concat() takes only lists", *arguments)
    # Lists that have no type in common give a tuple.
    type_ = common_type(arguments, budget) if kinds == {"list"} else None
    if not all(isinstance(argument.data, list) for argument in arguments):
        return typed_result(spoiled_result(arguments), type_)
    sizes = (len(argument.data) for argument in arguments if isinstance(argument.data, list))
    budget.spend(sum(sizes) * STEPS_PER_ELEMENT)
    lists = [Converter(budget).unified(each, type_) for each in arguments] if type_ else arguments
    if spoiled := spoiled_by(*lists):
        return spoiled
    elements = [element for each in lists for element in each.elements()]
    shapes = tuple(argument.shape for argument in arguments)
    unordered = any(argument.unordered for argument in arguments)
    return Value(elements, inputs=shapes, type=type_, unordered=unordered)


def _whole(value: Value) -> Value:
    number = to_primitive(value, "number")
    return failure("a whole number is required", value) if (number.number or 0) % 1 else number


def _element(arguments: Arguments, budget: Budget) -> Value:
    items, index = arguments[0], _whole(arguments[1])
    if index.failed:
        return index
    if isinstance(items.data, list) and items.data and index.number is not None:
        return select(items, Value(index.number % len(items.data), inputs=(index, items.shape)))
    return select(items, index) if not items.known or not index.known else spoiled_result(arguments)


def _one(arguments: Arguments, budget: Budget) -> Value:
    [items] = arguments
    if isinstance(items.data, Unknown) and items.data.each:
        return one_of(items.why_unknown, (items.data.each.inside(items), Value(None)), items)
    if not isinstance(items.data, list) or len(items.data) > 1:
        return spoiled_result(arguments)
    return (items.elements() or [Value(None, type=items.type and items.type.element)])[0].via(
        inputs=(items.shape,)
    )


def _to_collection(kind: str, arguments: Arguments, budget: Budget) -> Value:
    return to_collection(arguments[0], kind, budget)


def _to_primitive(kind: str, arguments: Arguments, budget: Budget) -> Value:
    return Converter(budget).convert(arguments[0], made(kind))


def _flatten(arguments: Arguments, budget: Budget) -> Value:
    if not isinstance(arguments[0].data, list):
        return spoiled_result(arguments)
    flat: list[Value] = []
    lists: list[Value] = []
    waiting = list(arguments)
    while waiting:
        budget.spend(STEPS_PER_ELEMENT)
        value = waiting.pop()
        if isinstance(value.data, list):
            lists.append(value)
            waiting.extend(reversed(value.elements()))
        elif value.known or (not value.failed and _kind(value, budget) in (*PRIMITIVES, "map", "object")):
            flat.append(value)
        else:
            return spoiled_result([value, *arguments])
    shapes = Value(None, inputs=tuple(value.shape for value in lists))
    return Value(flat, inputs=(shapes,), unordered=any(value.unordered for value in lists))


def _distinct(arguments: Arguments, budget: Budget) -> Value:
    items = to_collection(arguments[0], "list", budget)
    if not isinstance(items.data, list):
        return typed_result(spoiled_result([items]), items.type)
    kept: dict[str, Value] = {}
    try:
        for element in items.elements():
            kept.setdefault(fingerprint(element, budget), element)
    except NotPlain as error:
        return Value(Unknown(error.cause.reason, error.cause.failed), inputs=(items,), type=items.type)
    return Value(list(kept.values()), inputs=(items,), type=items.type, unordered=items.unordered)


def _compact(arguments: Arguments, budget: Budget) -> Value:
    items = to_collection(arguments[0], "list", budget, STRING)
    elements = items.elements()
    present = [element for element in elements if element.data is not None and element.data != ""]
    if not isinstance(items.data, list) or not all(element.not_null for element in present):
        return spoiled_result([items, *elements])
    return Value(present, inputs=(items.shape,), unordered=items.unordered)


def _keys(arguments: Arguments, budget: Budget) -> Value:
    [mapping] = arguments
    type_ = made("list", STRING) if _kind(mapping, budget) == "map" else None
    if not isinstance(mapping.data, dict):
        return typed_result(spoiled_result(arguments), type_)
    return Value([key for key, _ in mapping.items()], inputs=(mapping.shape,), type=type_)


def _values(arguments: Arguments, budget: Budget) -> Value:
    [mapping] = arguments
    if isinstance(mapping.data, Unknown):
        listed = Unknown(mapping.data.reason, each=mapping.data.each, sound=mapping.data.sound)
        return Value(listed, inputs=(mapping,), type=_list_like(mapping, budget))
    if not isinstance(mapping.data, dict):
        return spoiled_result(arguments)
    return Value(mapping.elements(), inputs=(mapping.shape,), type=_list_like(mapping, budget))


def _zipmap(arguments: Arguments, budget: Budget) -> Value:
    keys, values = arguments
    if values.is_set:
        return failure("the values cannot be a set", *arguments)
    if any(argument.unordered for argument in arguments):
        return unknown("the order of a set is not followed", *arguments)
    names = [to_primitive(key, "string") for key in keys.elements()]
    both_lists = isinstance(keys.data, list) and isinstance(values.data, list)
    if not both_lists or len(names) != len(values.elements()) or any(name.string is None for name in names):
        return spoiled_result([*arguments, *names])
    entries = {name.string or "": value for name, value in zip(names, values.elements(), strict=True)}
    listed = _list_like(values, budget)
    return Value(entries, inputs=(keys, values.shape), type=listed and made("map", *listed.parts))


def _length(arguments: Arguments, budget: Budget) -> Value:
    [value] = arguments
    if isinstance(value.data, str):
        exact = value.data.isascii() and "\r\n" not in value.data
        return Value(len(value.data), inputs=(value,)) if exact else unknown("it counts graphemes", value)
    if not isinstance(value.data, (list, dict)):
        return spoiled_result(arguments)
    if value.is_set and len(value.data) > 1 and not all(item.known for item in value.elements()):
        return unknown("some of its elements may be equal", value)
    return Value(len(value.data), inputs=(value.shape,))


def _slice(arguments: Arguments, budget: Budget) -> Value:
    items, start, end = arguments[0], _whole(arguments[1]), _whole(arguments[2])
    if not isinstance(items.data, list) or start.number is None or end.number is None:
        return spoiled_result([items, start, end])
    if items.unordered:
        return unknown("the order of a set is not followed", *arguments)
    if not 0 <= start.number <= end.number <= len(items.data):
        return failure("the slice is not in the list", *arguments)
    elements = items.elements()[int(start.number) : int(end.number)]
    return Value(elements, inputs=(items.shape, start, end), type=_list_like(items, budget))


def _reverse(arguments: Arguments, budget: Budget) -> Value:
    [items] = arguments
    if not isinstance(items.data, list):
        return spoiled_result(arguments)
    return Value(
        items.elements()[::-1],
        inputs=(items.shape,),
        type=_list_like(items, budget),
        unordered=items.unordered,
    )


def _sensitive(arguments: Arguments, budget: Budget) -> Value:
    return arguments[0].via((Step("sensitive()", None, sensitive=True, silent=True),))


def _unchanged(arguments: Arguments, budget: Budget) -> Value:
    return arguments[0]


# Each with the fewest and the most arguments that it takes; 0 for no most.
PASSING: dict[str, tuple[Callable[[Arguments, Budget], Value], int, int]] = {
    "can": (_can, 1, 1),
    "coalesce": (_coalesce, 1, 0),
    "coalescelist": (_coalescelist, 1, 0),
    "compact": (_compact, 1, 1),
    "concat": (_concat, 1, 0),
    "distinct": (_distinct, 1, 1),
    "element": (_element, 2, 2),
    "flatten": (_flatten, 1, 1),
    "keys": (_keys, 1, 1),
    "length": (_length, 1, 1),
    "lookup": (_lookup, 2, 3),
    "merge": (_merge, 0, 0),
    "nonsensitive": (_unchanged, 1, 1),
    "one": (_one, 1, 1),
    "reverse": (_reverse, 1, 1),
    "sensitive": (_sensitive, 1, 1),
    "slice": (_slice, 3, 3),
    "tobool": (partial(_to_primitive, "bool"), 1, 1),
    "tolist": (partial(_to_collection, "list"), 1, 1),
    "tomap": (partial(_to_collection, "map"), 1, 1),
    "tonumber": (partial(_to_primitive, "number"), 1, 1),
    "toset": (partial(_to_collection, "set"), 1, 1),
    "tostring": (partial(_to_primitive, "string"), 1, 1),
    "try": (_try, 1, 0),
    "values": (_values, 1, 1),
    "zipmap": (_zipmap, 2, 2),
}
