"""Function calls. Those that only pass values on are here, so that the values keep their origins."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from codemod.terraform import library
from codemod.terraform.conversion import (
    Converter,
    fingerprint,
    is_primitive,
    to_primitive,
    unified_with,
    unify,
)
from codemod.terraform.limits import STEPS_PER_ELEMENT, Budget
from codemod.terraform.plain import NotPlain, from_plain, to_plain
from codemod.terraform.selection import select
from codemod.terraform.types import ANY, COLLECTIONS, PRIMITIVES, Type
from codemod.terraform.values import Lazy, Step, Unknown, Value, failure, one_of, spoiled_by, unknown

Arguments = Sequence[Value]

# A list is not equal to a tuple of the same elements, so results say which they are.
_LIST = Type("list", ANY)
_SET = Type("set", ANY)
_TUPLE_RESULTS = frozenset({"jsondecode", "regex"})
_BLIND_TO_ORDER = library.SET_RESULTS | {"alltrue", "anytrue", "contains", "sort", "sum"}
_REFUSING_SETS = frozenset({"coalescelist", "concat", "element", "index", "slice"})


def call(name: str, arguments: Arguments, budget: Budget) -> Value:
    if name in _REFUSING_SETS and any(argument.is_set for argument in arguments):
        return failure(f"{name}() does not take a set", *arguments)
    if name not in _PASSING:
        return _pure(name, arguments, budget)
    function, fewest, most = _PASSING[name]
    if not fewest <= len(arguments) <= (most or len(arguments)):
        return failure(f"{name}() has the wrong number of arguments", *arguments)
    if name not in ("try", "can") and any(argument.failed for argument in arguments):
        return _spoiled(arguments)
    result = function(arguments, budget)
    if isinstance(result.data, (list, dict)):
        budget.spend(len(result.data))
    return result


def _pure(name: str, arguments: Arguments, budget: Budget) -> Value:
    function = library.by_name().get(name)
    if function is None:
        result = unknown(f"{name}() is not followed", *arguments)
        result.trail = (Step(f"{name}()", None, silent=True),)
        return result
    if name == "setproduct" and any(argument.is_set for argument in arguments):
        return unknown("the product of sets is not followed", *arguments)
    if name not in _BLIND_TO_ORDER and any(argument.unordered for argument in arguments):
        return unknown("the order of a set is not followed", *arguments)
    try:
        data = function(*(to_plain(argument, budget) for argument in arguments))
    except NotPlain as error:
        cause = error.cause
        return Value(Unknown(cause.reason, cause.failed, not_null=not cause.failed), inputs=tuple(arguments))
    except (library.FunctionError, TypeError) as error:
        return failure(f"{name}() fails: {type(error).__name__}", *arguments)
    except library.Unsupported:
        return unknown(f"this use of {name}() is not followed", *arguments)
    result = from_plain(data, budget)
    result.inputs = tuple(arguments)
    if isinstance(data, list) and name not in _TUPLE_RESULTS:
        result.type = _SET if name in library.SET_RESULTS else _LIST
    return result


def _list_like(*sources: Value) -> Type | None:
    """Lists, sets and maps give lists, while tuples and objects give tuples."""
    return _LIST if all(source.type and source.type.kind in COLLECTIONS for source in sources) else None


def _spoiled(arguments: Arguments) -> Value:
    return spoiled_by(*arguments) or failure("an argument has the wrong type", *arguments)


def _cannot_fail(value: Value) -> bool:
    data = value.data
    return not isinstance(data, Unknown) or data.sound or data.not_null


def _first(arguments: Arguments, skip: Callable[[Value], bool], sure: Callable[[Value], bool]) -> Value:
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
        return failure("no argument has a value", *arguments)
    return undecided[0] if len(undecided) == 1 else one_of(undecided[0].why_unknown, undecided)


def _try(arguments: Arguments, budget: Budget) -> Value:
    return _first(arguments, lambda value: value.failed, _cannot_fail)


def _can(arguments: Arguments, budget: Budget) -> Value:
    [value] = arguments
    if value.failed or value.known:
        return Value(not value.failed, inputs=(value,))
    return unknown(value.why_unknown, value)


def _coalesce(arguments: Arguments, budget: Budget) -> Value:
    def sure(value: Value) -> bool:
        return value.known or (isinstance(value.data, Unknown) and value.data.path == ("id",))

    result = _first(arguments, lambda value: value.data is None or value.data == "", sure)
    if is_primitive(result) and any(isinstance(argument.data, str) for argument in arguments):
        return to_primitive(result, "string")
    return result


def _coalescelist(arguments: Arguments, budget: Budget) -> Value:
    if any(is_primitive(argument) for argument in arguments):
        return _spoiled(arguments)
    return _first(arguments, lambda value: value.is_empty, lambda value: value.known)


def _lookup(arguments: Arguments, budget: Budget) -> Value:
    container, key, *default = arguments
    if container.is_null or is_primitive(container) or isinstance(container.data, list) or key.is_null:
        return _spoiled(arguments)
    key = to_primitive(key, "string")
    if key.failed:
        return key
    if default and container.type and container.type.kind == "map":
        default = [Lazy(_as_element, default[0], container)]
    return _try([select(container, key), *default], budget)


def _as_element(default: Value, container: Value) -> Value:
    kind = container.type.element.kind if container.type and container.type.element else "any"
    if not is_primitive(default):
        return default
    return to_primitive(default, kind) if kind in PRIMITIVES else unified_with(default, container.elements())


def _merge(arguments: Arguments, budget: Budget) -> Value:
    entries: dict[str, Value] = {}
    reason = ""
    for argument in arguments:
        data = argument.data
        if isinstance(data, dict):
            entries.update(zip(sorted(data), argument.elements(), strict=True))
        elif isinstance(data, list) or is_primitive(argument):
            return _spoiled(arguments)
        elif data is not None:
            reason = argument.why_unknown or "it is a whole resource"
            budget.spend(len(entries))
            overriding = unknown(reason, argument)
            entries = {key: one_of(reason, (entry, overriding)) for key, entry in entries.items()}
            entries.update(argument.entries)
    shapes = (Value(None, inputs=tuple(argument.shape for argument in arguments)),)
    if reason:
        return Value(Unknown(reason, entries=entries, not_null=True), inputs=shapes)
    return Value(entries, inputs=shapes)


def _concat(arguments: Arguments, budget: Budget) -> Value:
    if not all(isinstance(argument.data, list) for argument in arguments):
        return _spoiled(arguments)
    sizes = (len(argument.data) for argument in arguments if isinstance(argument.data, list))
    budget.spend(sum(sizes) * STEPS_PER_ELEMENT)
    elements = [element for argument in arguments for element in argument.elements()]
    shapes = tuple(argument.shape for argument in arguments)
    type_ = _list_like(*arguments)
    unordered = any(argument.unordered for argument in arguments)
    return Value(unify(elements) if type_ else elements, inputs=shapes, type=type_, unordered=unordered)


def _whole(value: Value) -> Value:
    number = to_primitive(value, "number")
    return failure("a whole number is required", value) if (number.number or 0) % 1 else number


def _element(arguments: Arguments, budget: Budget) -> Value:
    items, index = arguments[0], _whole(arguments[1])
    if index.failed:
        return index
    if isinstance(items.data, list) and items.data and index.number is not None:
        return select(items, Value(index.number % len(items.data), inputs=(index, items.shape)))
    return select(items, index) if not items.known or not index.known else _spoiled(arguments)


def _one(arguments: Arguments, budget: Budget) -> Value:
    [items] = arguments
    if isinstance(items.data, Unknown) and items.data.each:
        return one_of(items.why_unknown, (items.data.each.inside(items), Value(None)), items)
    if not isinstance(items.data, list) or len(items.data) > 1:
        return _spoiled(arguments)
    return (items.elements() or [Value(None)])[0].via(inputs=(items.shape,))


def _to_collection(kind: str, arguments: Arguments, budget: Budget) -> Value:
    def no_default(site: object) -> Value:
        raise AssertionError("these types have no defaults")

    return Converter(budget, no_default).convert(arguments[0], Type(kind, ANY))


def _to_primitive(kind: str, arguments: Arguments, budget: Budget) -> Value:
    return to_primitive(arguments[0], kind)


def _flatten(arguments: Arguments, budget: Budget) -> Value:
    if not isinstance(arguments[0].data, list):
        return _spoiled(arguments)
    flat: list[Value] = []
    lists: list[Value] = []
    waiting = list(arguments)
    while waiting:
        budget.spend(STEPS_PER_ELEMENT)
        value = waiting.pop()
        if isinstance(value.data, list):
            lists.append(value)
            waiting.extend(reversed(value.elements()))
        elif value.known or (isinstance(value.data, Unknown) and value.data.path == ("id",)):
            flat.append(value)
        else:
            return _spoiled([value, *arguments])
    shapes = Value(None, inputs=tuple(value.shape for value in lists))
    return Value(flat, inputs=(shapes,), unordered=any(value.unordered for value in lists))


def _distinct(arguments: Arguments, budget: Budget) -> Value:
    [items] = arguments
    if not isinstance(items.data, list):
        return _spoiled(arguments)
    kept: dict[str, Value] = {}
    try:
        for element in unify(items.elements()):
            kept.setdefault(fingerprint(element, budget), element)
    except NotPlain as error:
        return Value(Unknown(error.cause.reason, error.cause.failed), inputs=(items,))
    return Value(list(kept.values()), inputs=(items,), type=_LIST, unordered=items.unordered)


def _compact(arguments: Arguments, budget: Budget) -> Value:
    [items] = arguments
    elements = [to_primitive(element, "string") for element in items.elements()]
    present = [element for element in elements if element.data is not None and element.data != ""]
    if not isinstance(items.data, list) or not all(element.not_null for element in present):
        return _spoiled([items, *elements])
    return Value(present, inputs=(items.shape,), type=_LIST, unordered=items.unordered)


def _keys(arguments: Arguments, budget: Budget) -> Value:
    [mapping] = arguments
    if not isinstance(mapping.data, dict):
        return unknown(mapping.why_unknown, mapping) if not mapping.known else _spoiled(arguments)
    return Value([key for key, _ in mapping.items()], inputs=(mapping.shape,), type=_list_like(mapping))


def _values(arguments: Arguments, budget: Budget) -> Value:
    [mapping] = arguments
    if isinstance(mapping.data, Unknown):
        return Value(replace(mapping.data, entries={}, options=()), inputs=(mapping,))
    if not isinstance(mapping.data, dict):
        return _spoiled(arguments)
    return Value(mapping.elements(), inputs=(mapping.shape,), type=_list_like(mapping))


def _zipmap(arguments: Arguments, budget: Budget) -> Value:
    keys, values = arguments
    if values.is_set:
        return failure("the values cannot be a set", *arguments)
    if any(argument.unordered for argument in arguments):
        return unknown("the order of a set is not followed", *arguments)
    names = [to_primitive(key, "string") for key in keys.elements()]
    both_lists = isinstance(keys.data, list) and isinstance(values.data, list)
    if not both_lists or len(names) != len(values.elements()) or any(name.string is None for name in names):
        return _spoiled([*arguments, *names])
    entries = {name.string or "": value for name, value in zip(names, values.elements(), strict=True)}
    return Value(entries, inputs=(keys, values.shape))


def _length(arguments: Arguments, budget: Budget) -> Value:
    [value] = arguments
    if isinstance(value.data, str):
        exact = value.data.isascii() and "\r\n" not in value.data
        return Value(len(value.data), inputs=(value,)) if exact else unknown("it counts graphemes", value)
    if not isinstance(value.data, (list, dict)):
        return _spoiled(arguments)
    if value.is_set and len(value.data) > 1 and not all(item.known for item in value.elements()):
        return unknown("some of its elements may be equal", value)
    return Value(len(value.data), inputs=(value.shape,))


def _slice(arguments: Arguments, budget: Budget) -> Value:
    items, start, end = arguments[0], _whole(arguments[1]), _whole(arguments[2])
    if not isinstance(items.data, list) or start.number is None or end.number is None:
        return _spoiled([items, start, end])
    if items.unordered:
        return unknown("the order of a set is not followed", *arguments)
    if not 0 <= start.number <= end.number <= len(items.data):
        return failure("the slice is not in the list", *arguments)
    elements = items.elements()[int(start.number) : int(end.number)]
    return Value(elements, inputs=(items.shape, start, end), type=_list_like(items))


def _reverse(arguments: Arguments, budget: Budget) -> Value:
    [items] = arguments
    if not isinstance(items.data, list):
        return _spoiled(arguments)
    return Value(
        items.elements()[::-1],
        inputs=(items.shape,),
        type=_list_like(items),
        unordered=items.unordered,
    )


def _sensitive(arguments: Arguments, budget: Budget) -> Value:
    return arguments[0].via((Step("sensitive()", None, sensitive=True, silent=True),))


def _unchanged(arguments: Arguments, budget: Budget) -> Value:
    return arguments[0]


# Each with the fewest and the most arguments that it takes; 0 for no most.
_PASSING: dict[str, tuple[Callable[[Arguments, Budget], Value], int, int]] = {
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
