"""Converts a value to a type, keeping its origin, and to and from plain Python data."""

import json
import math
from collections.abc import Callable
from dataclasses import replace

from codemod.syntax import Expression, Site
from codemod.terraform import functions as library
from codemod.terraform.config.types import ANY, COLLECTIONS, PRIMITIVES, UNSEEN, Field, Type, made
from codemod.terraform.eval.budget import MAX_DEPTH, Budget
from codemod.terraform.eval.inference import common_type, has_unseen, is_convertible, name_of, type_of, unify
from codemod.terraform.eval.values import Data, Lazy, Unknown, Value, failure, one_of, unknown

ReadDefault = Callable[[Site[Expression]], Value]

_NATIVE = {"string": str, "number": int, "bool": bool}


class Converter:
    """With `read_default` the types are declared ones. Without, they are what unification has found."""

    def __init__(self, budget: Budget, read_default: ReadDefault | None = None) -> None:
        self._budget = budget
        self._read_default = read_default

    def convert(self, value: Value, wanted: Type) -> Value:
        data = value.data
        if wanted.kind == "any":
            return value
        if wanted.kind == "unseen":
            return self._beside_unseen(value, wanted)
        if data is None:
            return self._null(value, wanted)
        if not value.known:
            return self._unknown(value, wanted)
        if wanted.kind in PRIMITIVES:
            return to_primitive(value, wanted.kind)
        if not isinstance(data, (list, dict)):
            # A whole resource passes for an object.
            return _mismatch(value, wanted) if isinstance(data, (bool, int, float, str)) else value
        if isinstance(data, dict) != (wanted.kind in ("map", "object")):
            return _mismatch(value, wanted)
        if not data and value.type and not self._allows(value, wanted):
            return _mismatch(value, wanted)
        self._budget.spend(len(data))
        if isinstance(data, dict):
            return self._mapping(value, data, wanted)
        return self._sequence(value, data, wanted)

    def unified(self, value: Value, common: Type) -> Value:
        """The value in the type that it shares with others."""
        if isinstance(value.data, (list, dict)):
            value = _as_unified(value)
            if type_of(value, self._budget) is common:
                return value
        return self.convert(value, common)

    def _inner(self, value: Value, wanted: Type) -> Value:
        return self.convert(value, wanted) if self._read_default else self.unified(value, wanted)

    def _allows(self, value: Value, wanted: Type) -> bool:
        """Where there is nothing to convert, the types alone decide."""
        return _has_optional(wanted) or is_convertible(type_of(value, self._budget), wanted.exact)

    def _beside_unseen(self, value: Value, wanted: Type) -> Value:
        """It is taken to stay as it is, but nothing may rest on its type."""
        if is_primitive(value) or value.is_set:
            return value
        converted = with_type(value, wanted)
        converted.unified = True
        return converted

    def _null(self, value: Value, wanted: Type) -> Value:
        if value.type and not self._allows(value, wanted):
            return _mismatch(value, wanted)
        return with_type(value, self._settled(value, wanted))

    def _settled(self, value: Value, wanted: Type) -> Type:
        """`any` takes the type that the value already has there."""
        given = type_of(value, self._budget) if value.type and wanted.has_any else ANY
        if wanted.element is ANY and given.kind not in ("any", *PRIMITIVES):
            return made(wanted.kind, UNSEEN if given.kind == "unseen" else unify(given.parts) or ANY)
        return wanted

    def _unknown(self, value: Value, wanted: Type) -> Value:
        data = value.data
        assert isinstance(data, Unknown)
        if data.failed:
            return value
        if value.type and not value.type.sample and not self._allows(value, wanted):
            return _mismatch(value, wanted)
        if data.options:
            options = [self._inner(option, wanted) for option in value.options()]
            # Terraform may take any of them, so one that does not fit is as bad as all.
            misfit = next((option for option in options if option.failed), None)
            if misfit and all(option.failed for option in options):
                return failure(misfit.why_unknown, value)
            if misfit:
                self._budget.doubts.add((name_of(value), frozenset({wanted.exact})))
            chosen = one_of(data.reason, options, value)
            return chosen if wanted.has_any else with_type(chosen, wanted)
        converted = with_type(value, self._settled(value, wanted))
        if wanted.kind == "map" and data.entries and not data.complete:
            entries = self._mapping(Value(data.entries, trail=value.trail), data.entries, wanted)
            if entries.failed:
                return failure(entries.why_unknown, value)
        is_partly_known = bool(data.entries or data.rest) and self._read_default is not None
        if wanted.kind == "map" and is_partly_known and _has_optional(wanted):
            # An element gains the attributes that it lacks.
            known = {key: Lazy(self.convert, each, wanted.parts[0]) for key, each in data.entries.items()}
            converted.data = replace(data, entries=dict(known), rest=None, complete=False)
        if wanted.kind == "object" and (is_partly_known or (data.sound and not data.entries)):
            # Its keys are known from the type, which is enough for a for_each.
            fields: dict[str, Value] = {
                name: Lazy(self._field, value, data.entries.get(name) or _unseen_field(value), name, declared)
                for name, declared in wanted.fields.items()
            }
            converted.data = replace(data, entries=fields, rest=None, complete=True)
        return converted

    def _mapping(self, value: Value, data: dict[str, Value], wanted: Type) -> Value:
        if wanted.kind == "map":
            elements, found = self._elements(value, list(data.values()), wanted)
            if found is None:
                return _unlike(value, elements, wanted)
            return _holding(value, dict(zip(data, elements, strict=True)), found)
        for name, declared in wanted.fields.items():
            if name not in data and not declared.optional:
                return failure(f'the attribute "{name}" is required', value.shape)
        if self._read_default is None:
            return _structure(
                value, {k: Lazy(self.unified, data[k], wanted.fields[k].type) for k in _kept(data, wanted)}
            )
        fields: dict[str, Value] = {
            name: Lazy(self._field, value, data.get(name), name, declared)
            for name, declared in wanted.fields.items()
        }
        converted = _holding(value, fields, wanted)
        converted.unified = False
        return converted

    def _field(self, source: Value, given: Value | None, name: str, declared: Field) -> Value:
        if given is None:
            missing_key = source.missing_key_at(name)
            given = Value(
                None, missing_key=missing_key and missing_key._replace(type=missing_key.type or declared.type)
            )
        else:
            given = _as_unified(given) if source.unified and given.type is None else given
        if given.is_null and declared.default and self._read_default:
            given = self._read_default(declared.default).instead_of(given)
        return self.convert(given, declared.type)

    def _sequence(self, value: Value, data: list[Value], wanted: Type) -> Value:
        if wanted.kind == "tuple":
            if len(data) != len(wanted.members) or (value.type and value.type.kind in COLLECTIONS):
                return _mismatch(value, wanted)
            members = list(map(self._inner, data, wanted.members))
            return _holding(value, members, wanted) if self._read_default else _structure(value, members)
        elements, found = self._elements(value, data, wanted)
        if found is None:
            return _unlike(value, elements, wanted)
        if wanted.kind == "list":
            return _holding(value, elements, found)
        kept = self._distinct(elements)
        converted = _holding(value, kept, found)
        converted.unordered = len(kept) > 1 and not all(is_primitive(each) or each.is_null for each in kept)
        return converted

    def _elements(
        self, source: Value, elements: list[Value], wanted: Type
    ) -> tuple[list[Value], Type | None]:
        """With the type of the collection that they make, if they can be in one."""
        element = wanted.element or ANY
        if not elements:
            return [], self._settled(source, wanted)
        if source.unified:
            elements = [_as_unified(each) for each in elements]
        if element is not ANY:
            elements = [Lazy(self._inner, each, element) for each in elements]
        if not element.has_any or element.kind == "unseen":
            return elements, wanted
        common = common_type(elements, self._budget, source)
        if common is None or any(each.failed for each in elements):
            return elements, None
        if common is ANY and wanted.kind != "map" and any(each.type or not each.is_null for each in elements):
            return elements, None
        if len(elements) > 1:
            elements = [Converter(self._budget).unified(each, common) for each in elements]
        if common.has_any:
            # A bare null makes unification give up, and then the rest must already agree.
            types = {type_of(each, self._budget) for each in elements} - {ANY}
            if any(each.failed for each in elements) or (len(types) > 1 and not any(map(has_unseen, types))):
                return elements, None
            if len(types) == 1 and not has_unseen(common):
                [common] = types
                elements = [with_type(each, common) if each.is_null else each for each in elements]
        return elements, made(wanted.kind, common) if element is ANY else wanted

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
    if given is None or isinstance(given, Unknown):
        stated = value.type
        fits = stated is None or stated.sample or value.failed or is_convertible(stated.exact, made(kind))
        return value if fits else failure(f"a {kind} is required", value)
    if type(given) is _NATIVE[kind]:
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


def with_type(value: Value, type_: Type | None) -> Value:
    copy = value.via()
    copy.type = type_
    return copy


def to_collection(value: Value, kind: str, budget: Budget, element: Type = ANY) -> Value:
    """As `tolist`, `toset` and `tomap` do, and functions with their arguments."""
    return Converter(budget, _no_default).convert(value, made(kind, element))


def _no_default(site: Site[Expression]) -> Value:
    raise AssertionError("only a variable's type has defaults")


def is_primitive(value: Value) -> bool:
    return isinstance(value.data, (bool, int, float, str))


def fingerprint(value: Value, budget: Budget) -> str:
    """Equal for equal values. Raises NotPlain."""
    return json.dumps(to_plain(value, budget), sort_keys=True)


def _set_order(value: Value) -> tuple[float, str]:
    if value.is_null:
        return math.inf, ""
    return (0, value.data) if isinstance(value.data, str) else (value.number or 0, str(value.data))


def _as_unified(value: Value) -> Value:
    copy = value.via()
    copy.unified |= value.type is None
    return copy


def _holding(value: Value, data: Data, wanted: Type) -> Value:
    converted = value.via()
    converted.data = data
    converted.type = wanted
    # A key must pass through every type on its way, and only an object's is lost in silence.
    converted.unified |= value.type is not None and value.type.kind == "object"
    return converted


def _structure(value: Value, data: Data) -> Value:
    """An object or a tuple whose type is no constraint, but follows from what it holds."""
    converted = with_type(value, None)
    converted.data = data
    converted.unified = True
    return converted


def _kept(data: dict[str, Value], wanted: Type) -> list[str]:
    return [key for key in data if key in wanted.fields]


def _unseen_field(holder: Value) -> Value:
    return Value(Unknown(holder.why_unknown, sound=True), inputs=(holder,))


def _has_optional(wanted: Type) -> bool:
    return any(each.optional for each in wanted.fields.values()) or any(map(_has_optional, wanted.parts))


def _unlike(value: Value, elements: list[Value], wanted: Type) -> Value:
    cause = next((each.why_unknown for each in elements if each.failed), None)
    return failure(cause or f"all elements of a {wanted.kind} must have the same type", value)


def _mismatch(value: Value, wanted: Type) -> Value:
    return failure(f"a {wanted.kind} is required", value)


class NotPlain(Exception):
    """Some part of the value is unknown."""

    def __init__(self, cause: Unknown) -> None:
        self.cause = cause


def to_plain(value: Value, budget: Budget, depth: int = 0) -> object:
    budget.spend(1)
    data = value.data
    if data is None or isinstance(data, (bool, int, float, str)):
        return data
    if depth > MAX_DEPTH:
        raise NotPlain(Unknown("it contains itself"))
    if isinstance(data, list):
        return [to_plain(item, budget, depth + 1) for item in data]
    if isinstance(data, dict):
        return {key: to_plain(item, budget, depth + 1) for key, item in data.items()}
    raise NotPlain(data if isinstance(data, Unknown) else Unknown("it is a whole resource"))


def from_plain(data: object, budget: Budget) -> Value:
    budget.spend(1 + (len(data) // 64 if isinstance(data, str) else 0))
    if isinstance(data, list):
        return Value([from_plain(item, budget) for item in data])
    if isinstance(data, dict):
        return Value({key: from_plain(item, budget) for key, item in data.items()})
    assert data is None or isinstance(data, (bool, int, float, str))
    return Value(data)


def same(left: object, right: object) -> bool:
    """Terraform's `==`, under which `true` is not `1`."""
    if isinstance(left, list) and isinstance(right, list):
        return len(left) == len(right) and all(map(same, left, right))
    if isinstance(left, dict) and isinstance(right, dict):
        return left.keys() == right.keys() and all(same(left[key], right[key]) for key in left)
    return isinstance(left, bool) == isinstance(right, bool) and left == right
