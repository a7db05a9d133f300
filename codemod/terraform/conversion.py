"""Converts a value to a type, keeping its origin."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

from codemod.caching import cached_property
from codemod.syntax import Expression, Site
from codemod.terraform import library
from codemod.terraform.limits import Budget
from codemod.terraform.plain import NotPlain, to_plain
from codemod.terraform.types import ANY, COLLECTIONS, PRIMITIVES, Field, Type
from codemod.terraform.values import Data, Lazy, Unknown, Value, failure, one_of, unknown

ReadDefault = Callable[[Site[Expression]], Value]

_NATIVE = {"string": str, "number": int, "bool": bool}


class Converter:
    def __init__(self, budget: Budget, read_default: ReadDefault) -> None:
        self._budget = budget
        self._read_default = read_default

    def convert(self, value: Value, wanted: Type) -> Value:
        data = value.data
        if wanted.kind == "any" or data is None:
            return value
        if not value.known:
            return self._unknown(value, wanted)
        if wanted.kind in PRIMITIVES:
            return to_primitive(value, wanted.kind)
        if not isinstance(data, (list, dict)):
            # A whole resource passes for an object.
            return _mismatch(value, wanted) if isinstance(data, (bool, int, float, str)) else value
        if isinstance(data, dict) != (wanted.kind in ("map", "object")):
            return _mismatch(value, wanted)
        self._budget.spend(len(data))
        if isinstance(data, dict):
            return self._mapping(value, data, wanted)
        return self._sequence(value, data, wanted)

    def _unknown(self, value: Value, wanted: Type) -> Value:
        data = value.data
        assert isinstance(data, Unknown)
        if data.options:
            return one_of(data.reason, (self.convert(option, wanted) for option in value.options()), value)
        if wanted.kind != "object" or not data.sound or data.instance or data.entries:
            return value
        # Its keys are known from the type, which is enough for a for_each.
        entries: dict[str, Value] = {
            name: Lazy(self.convert, Value(Unknown(data.reason, sound=True)), declared.type)
            for name, declared in wanted.fields.items()
        }
        converted = value.via()
        converted.data = replace(data, entries=entries, complete=True)
        return converted

    def _mapping(self, value: Value, data: dict[str, Value], wanted: Type) -> Value:
        if wanted.kind == "map":
            elements = self._elements(value, list(data.values()), wanted.element or ANY)
            return _holding(value, dict(zip(data, elements, strict=True)), wanted)
        for name, declared in wanted.fields.items():
            if name not in data and not declared.optional:
                return failure(f'the attribute "{name}" is required', value.shape)
        fields: dict[str, Value] = {
            name: Lazy(self._field, value, data.get(name), name, declared)
            for name, declared in wanted.fields.items()
        }
        converted = _holding(value, fields, wanted)
        converted.rigid = False
        return converted

    def _field(self, source: Value, given: Value | None, name: str, declared: Field) -> Value:
        if given is None:
            gap = source.gap_at(name)
            given = Value(None, gap=gap and replace(gap, type=gap.type or declared.type))
        else:
            given = _as_rigid(given) if source.rigid and given.type is None else given
        if given.is_null and declared.default:
            given = self._read_default(declared.default).instead_of(given)
        return self.convert(given, declared.type)

    def _sequence(self, value: Value, data: list[Value], wanted: Type) -> Value:
        if wanted.kind == "tuple":
            if len(data) != len(wanted.members):
                return _mismatch(value, wanted)
            return _holding(value, list(map(self.convert, data, wanted.members)), wanted)
        elements = self._elements(value, data, wanted.element or ANY)
        if wanted.kind == "list":
            return _holding(value, elements, wanted)
        kept = self._distinct(elements)
        converted = _holding(value, kept, wanted)
        converted.unordered = len(kept) > 1 and not all(map(is_primitive, kept))
        return converted

    def _elements(self, source: Value, elements: list[Value], wanted: Type) -> list[Value]:
        if wanted.kind == "any":
            return unify(elements)
        if source.rigid:
            elements = [_as_rigid(element) for element in elements]
        return [Lazy(self.convert, element, wanted) for element in elements]

    def _distinct(self, elements: list[Value]) -> list[Value]:
        try:
            keyed = {fingerprint(element, self._budget): element for element in reversed(elements)}
        except NotPlain:
            return elements
        kept = list(reversed(keyed.values()))
        return (
            sorted(kept, key=_set_order) if all(is_primitive(item) or item.is_null for item in kept) else kept
        )


def to_primitive(value: Value, kind: str) -> Value:
    given = value.data
    if given is None or isinstance(given, Unknown) or type(given) is _NATIVE[kind]:
        return value
    if not is_primitive(value):
        return failure(f"a {kind} is required", value)
    convert = {"string": library.to_string, "number": library.to_number, "bool": library.to_bool}[kind]
    try:
        data = convert(value.data)
    except library.FunctionError:
        return failure(f"a {kind} is required", value)
    except library.Unsupported:
        return unknown(f"its conversion to a {kind} is not followed", value)
    converted = value.via()
    converted.data = data
    return converted


def unify(elements: list[Value]) -> list[Value]:
    """The elements of a list, set or map, which must all have one type."""
    if len(elements) < 2:
        return elements
    if any(isinstance(element.data, str) for element in elements):
        return [to_primitive(element, "string") for element in elements]
    peers = _Peers(elements)
    return [_as_rigid(_beside(element, peers)) for element in elements]


def unified_with(value: Value, others: Sequence[Value]) -> Value:
    """A value in the type that it shares with others: a number or a bool opposite a string becomes one."""
    return _beside(value, _Peers([value, *others]))


class _Peers:
    """The values that share one type."""

    def __init__(self, values: Sequence[Value]) -> None:
        self._values = values
        self._inner: dict[str | int | None, _Peers] = {}

    @cached_property
    def has_string(self) -> bool:
        return any(isinstance(value.data, str) for value in self._values)

    @cached_property
    def _members(self) -> list[dict[str | int, Value]]:
        return [_members(value) for value in self._values if isinstance(value.data, (list, dict))]

    @cached_property
    def _same_shape(self) -> bool:
        """Objects or tuples of one shape unify member by member, and all others as a map or a list."""
        if any(value.type and value.type.kind in COLLECTIONS for value in self._values):
            return False
        return all(members.keys() == self._members[0].keys() for members in self._members)

    def at(self, key: str | int) -> "_Peers":
        place = key if self._same_shape else None
        if place not in self._inner:
            everything = (member for members in self._members for member in members.values())
            found = list(everything) if place is None else [members[key] for members in self._members]
            self._inner[place] = _Peers(found)
        return self._inner[place]


def _members(value: Value) -> dict[str | int, Value]:
    data = value.data
    return dict(data.items() if isinstance(data, dict) else enumerate(data) if isinstance(data, list) else ())


def _beside(value: Value, peers: _Peers) -> Value:
    data = value.data
    if isinstance(data, (bool, int, float)):
        return to_primitive(value, "string") if peers.has_string else value
    if not isinstance(data, (list, dict)) or not data:
        return value
    members: list[Value] = [Lazy(_member, item, peers, key) for key, item in _members(value).items()]
    unified = value.via()
    unified.data = dict(zip(data, members, strict=True)) if isinstance(data, dict) else members
    return unified


def _member(member: Value, peers: _Peers, key: str | int) -> Value:
    may_change = isinstance(member.data, (bool, int, float, list, dict))
    return _beside(member, peers.at(key)) if may_change else member


def is_primitive(value: Value) -> bool:
    return isinstance(value.data, (bool, int, float, str))


def fingerprint(value: Value, budget: Budget) -> str:
    """Equal for equal values. Raises NotPlain."""
    import json

    return json.dumps(to_plain(value, budget), sort_keys=True)


def _set_order(value: Value) -> tuple[float, str]:
    if value.is_null:
        return math.inf, ""
    return (0, value.data) if isinstance(value.data, str) else (value.number or 0, str(value.data))


def _as_rigid(value: Value) -> Value:
    copy = value.via()
    copy.rigid |= value.type is None
    return copy


def _holding(value: Value, data: Data, wanted: Type) -> Value:
    converted = value.via()
    converted.data = data
    converted.type = wanted
    # A key must pass through every type on its way, and only an object's is lost in silence.
    converted.rigid |= value.type is not None and value.type.kind == "object"
    return converted


def _mismatch(value: Value, wanted: Type) -> Value:
    return failure(f"a {wanted.kind} is required", value)
