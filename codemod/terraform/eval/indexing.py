"""Takes an attribute or an element out of a value."""

from collections.abc import Callable

from codemod.terraform.config.types import ANY, PRIMITIVES, UNSEEN, Type, made
from codemod.terraform.eval.conversion import to_primitive, with_type
from codemod.terraform.eval.values import Lazy, Unknown, Value, failure, one_of, spoiled_by, unknown

MAX_OPTIONS = 64


def select(container: Value, key: Value) -> Value:
    data = container.data
    if key.failed:
        return key
    if isinstance(data, Unknown):
        return _typed_by(container, key, _from_unknown(container, data, key))
    if data is None or isinstance(data, (bool, int, float, str)):
        return failure("it has no elements", container, key)
    if not key.known:
        return _any_element(container, key)
    if isinstance(data, list):
        return _from_list(container, data, key)
    name = key.data if isinstance(key.data, str) else to_primitive(key, "string").string
    if name is None:
        return failure("a key must be a string", container.shape, key)
    found = data.get(name) if isinstance(data, dict) else data.read(name)
    if found is not None:
        return found.inside(container, _decided_by(key))
    missing = Value(
        Unknown(f'there is no "{name}" in it', failed=True), missing_key=container.missing_key_at(name)
    )
    # Without a place of its own, the absence rests on all that made the container, unless its type decides.
    is_undeclared = container.type is not None and container.type.kind == "object"
    rests_on = () if missing.missing_key or is_undeclared else (container.shape,)
    return missing.inside(container, _decided_by(key) + rests_on)


def member(container: Value, name: str) -> Value:
    """`container.name`."""
    data = container.data
    if isinstance(data, dict) and name in data:
        return data[name].inside(container)
    return select(container, Value(name))


def splat(value: Value, apply: Callable[[Value], Value]) -> Value:
    data = value.data
    if isinstance(data, Unknown):
        if data.failed:
            return value
        each = apply(data.each.inside(value)) if data.each else None
        # The keys that follow the splat are inputs too.
        taken = each or apply(unknown(data.reason))
        return Value(Unknown(data.reason, each=each), inputs=(value,) if each else (value, taken))
    if data is None and value.type and value.type.kind in ("list", "set", "tuple"):
        return failure("a splat cannot be applied to a list that is null", value)
    elements = value.elements() if isinstance(data, list) else [] if data is None else [value]
    results: list[Value] = [Lazy(apply, item) for item in elements]
    stated = value.type if isinstance(data, list) else None
    # Lists and sets give lists. An empty one has no element to tell of what.
    is_list = stated is not None and stated.kind in ("list", "set")
    type_ = made("list", ANY if results else UNSEEN) if is_list else None
    return Value(results, inputs=(value.shape,), type=type_, unordered=value.unordered)


def _typed_by(container: Value, key: Value, element: Value) -> Value:
    """An element of an unknown collection has the type that the collection declares for it."""
    stated = container.type
    if stated is None or element.failed:
        return element
    if stated.kind in ("set", *PRIMITIVES):
        return failure(f"a {stated.kind} has no indexes", container, key)
    declared = stated.fields.get(key.string or "")
    found: Type | None = declared.type if declared else stated.element
    return with_type(element, found) if found and not element.known and not element.type else element


def _decided_by(key: Value) -> tuple[Value, ...]:
    return (key,) if key.trail or key.inputs else ()


def _from_list(container: Value, data: list[Value], key: Value) -> Value:
    index = to_primitive(key, "number").number
    if container.is_set:
        return failure("a set has no indexes", container, key)
    if container.unordered:
        return unknown("the order of a set is not followed", container, key)
    if index is None or not index.is_integer() or not 0 <= index < len(data):
        return failure("the index is not in the list", container.shape, key)
    return data[int(index)].inside(container, _decided_by(key))


def _any_element(container: Value, key: Value) -> Value:
    elements = container.elements()
    if not 0 < len(elements) <= MAX_OPTIONS:
        return unknown(key.why_unknown, container, key)
    return _if_present(one_of(key.why_unknown, elements, container.shape, key))


def _if_present(choice: Value) -> Value:
    assert isinstance(choice.data, Unknown)
    choice.data.may_fail = True
    return choice


def _may_fail(value: Value) -> bool:
    return isinstance(value.data, Unknown) and (value.data.failed or value.data.may_fail)


def _from_unknown(container: Value, data: Unknown, key: Value) -> Value:
    if data.failed:
        # The missing key was for the container, and not for this part of it.
        return Value(data, trail=container.trail, inputs=(container,))
    if (entry := data.entries.get(to_primitive(key, "string").string or "")) is not None:
        return entry.inside(container, _decided_by(key))
    if data.complete and key.known:
        return failure("its type has no such attribute", container.shape, key)
    if data.rest and key.known:
        # Its first input made the map, and the others chose it.
        return select(data.rest, key).via(container.trail, container.inputs[1:])
    if data.each and not (data.entries and key.known):
        element = data.each.inside(container, (key,))
        is_plain = isinstance(element.data, (bool, int, float, str, list, dict))
        return _if_present(one_of(data.reason, (element,))) if data.sparse and is_plain else element
    if data.options:
        options = [select(option, key) for option in data.options]
        deciders = (each for each in container.inputs if each not in data.options)
        chosen = one_of(data.reason, options, key, *deciders)
        may_fail = data.may_fail or any(map(_may_fail, options))
        return (_if_present(chosen) if may_fail else chosen).via(container.trail)
    if data.instance and isinstance(key.data, (str, int)):
        deeper = Unknown(data.reason, instance=data.instance, path=(*data.path, key.data))
        return Value(deeper, inputs=(container,))
    result = spoiled_by(container, key)
    assert result is not None
    return result.via(container.trail)
