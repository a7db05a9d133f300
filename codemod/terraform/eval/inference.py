"""Tells the type that a value has, and finds the one type that several can be converted to.

All types that are unified are made by `made`, so equal types are identical.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from codemod.terraform.config.types import (
    ANY,
    BOOL,
    COLLECTIONS,
    NUMBER,
    PRIMITIVES,
    STRING,
    UNSEEN,
    Type,
    made,
    object_of,
    unseen,
)
from codemod.terraform.eval.budget import MAX_DEPTH, Budget
from codemod.terraform.eval.values import Unknown, Value

# Of types that are not alike, the first that all can be converted to is taken.
_PREFERRED = ("string", "number", "bool", "list", "set", "map", "tuple", "object", "any")
_COLLECTION_FOR = {"object": "map", "tuple": "list"}

_PRIMITIVES: dict[type, Type] = {str: STRING, bool: BOOL, int: NUMBER, float: NUMBER}


def unify(types: Iterable[Type]) -> Type | None:
    """None if Terraform finds no common type."""
    distinct = tuple(dict.fromkeys(types))
    return distinct[0] if len(distinct) == 1 else _unify(distinct) if distinct else None


@lru_cache(maxsize=4096)
def _unify(types: tuple[Type, ...]) -> Type | None:
    kinds = {each.kind for each in types}
    if "unseen" in kinds:
        return _beside_unseen(types)
    has_any, kinds = "any" in kinds, kinds - {"any"}
    if len(kinds) == 1 and kinds.isdisjoint(PRIMITIVES):
        return ANY if has_any else _alike(types)
    for structure, collection in _COLLECTION_FOR.items():
        if kinds == {structure, collection} and (
            joined := _as_collection([each for each in types if each.kind == structure])
        ):
            found = unify(joined if each.kind == structure else each for each in types)
            if found and found.kind == collection:
                return found
    if {"object", "tuple"} <= kinds:
        return None
    return next((wanted for wanted in sorted(types, key=_preference) if _takes_all(wanted, types)), None)


def _beside_unseen(types: tuple[Type, ...]) -> Type | None:
    seen = [each for each in types if each.kind != "unseen"]
    if seen and unify(seen) is None:
        return None
    hints = [hint for each in types if each.kind == "unseen" for hint in each.members]
    return unseen(*hints, *(each for each in seen if each is not ANY))


def _alike(types: tuple[Type, ...]) -> Type | None:
    first = types[0]
    if first.kind in COLLECTIONS:
        element = unify(each.element or ANY for each in types)
        found = element and made(first.kind, element)
        return found if found and _takes_all(found, types) else None
    if any(
        (each.fields.keys(), len(each.members)) != (first.fields.keys(), len(first.members)) for each in types
    ):
        return _as_collection(types)
    columns = [unify(column) for column in zip(*(each.parts for each in types), strict=True)]
    parts = [part for part in columns if part]
    if len(parts) < len(columns):
        return None
    is_object = first.kind == "object"
    found = object_of(dict(zip(first.fields, parts, strict=True))) if is_object else made("tuple", *parts)
    return found if _takes_all(found, types) else _as_collection(types)


def _as_collection(types: tuple[Type, ...] | list[Type]) -> Type | None:
    """Objects as one map, or tuples as one list."""
    element = unify(part for each in types for part in each.parts)
    found = element and made(_COLLECTION_FOR[types[0].kind], element)
    return found if found and _takes_all(found, types) else None


def _preference(type_: Type) -> tuple[object, ...]:
    rank = _PREFERRED.index(type_.kind) if type_.kind in _PREFERRED else len(_PREFERRED)
    return rank, [_preference(part) for part in type_.parts]


def _takes_all(wanted: Type, types: Iterable[Type]) -> bool:
    return all(is_convertible(each, wanted) for each in types)


@lru_cache(maxsize=4096)
def is_convertible(given: Type, wanted: Type) -> bool:
    """Whether the types allow it. A value may still not do, as "a" is no number."""
    if given is wanted or {given.kind, wanted.kind} & {"any", "unseen"}:
        return True
    if wanted.kind in PRIMITIVES:
        return given.kind in PRIMITIVES and STRING in (given, wanted)
    if wanted.kind == "tuple":
        is_alike = given.kind == "tuple" and len(given.members) == len(wanted.members)
        return is_alike and all(map(is_convertible, given.members, wanted.members))
    if wanted.kind == "object":
        if given.kind == "map":
            return all(is_convertible(given.parts[0], part) for part in wanted.parts)
        return given.kind == "object" and all(
            name in given.fields and is_convertible(given.fields[name].type, field.type)
            for name, field in wanted.fields.items()
        )
    if given.kind not in (("map", "object") if wanted.kind == "map" else ("list", "set", "tuple")):
        return False
    element = wanted.element
    if element is ANY and given.kind not in COLLECTIONS and given.parts:
        element = unify(given.parts)
        # Only the elements of a map may stay undecided.
        if element is ANY and given.kind == "tuple" and set(given.parts) != {ANY}:
            return False
    return element is not None and _takes_all(element, given.parts)


def type_of(value: Value, budget: Budget, depth: int = 0) -> Type:
    data, stated = value.data, value.type
    if primitive := _PRIMITIVES.get(type(data)):
        return primitive
    if depth > MAX_DEPTH:
        return UNSEEN
    if stated and stated.sample:
        return type_of(stated.sample, budget, depth + 1)
    if isinstance(data, Unknown):
        return _of_unknown(data, stated, budget, depth + 1)
    if stated and (not stated.has_any or not data or has_unseen(stated)):
        return stated.exact
    if not isinstance(data, (list, dict)):
        return ANY if data is None else UNSEEN
    if not data:
        return made("tuple") if isinstance(data, list) else object_of({})
    # Copies of a value share its data, and a large map may be unified once for each of its entries.
    if id(data) not in budget.types:
        budget.spend(len(data))
        budget.types[id(data)] = data, UNSEEN
        budget.types[id(data)] = data, _of_structure(data, budget, depth + 1)
    found = budget.types[id(data)][1]
    if stated and stated.kind in COLLECTIONS:
        return made(stated.kind, unify(found.parts) or UNSEEN)
    return found


def _of_structure(data: list[Value] | dict[str, Value], budget: Budget, depth: int) -> Type:
    if isinstance(data, list):
        return made("tuple", *(type_of(item, budget, depth) for item in data))
    return object_of({key: type_of(item, budget, depth) for key, item in data.items()})


def _of_unknown(data: Unknown, stated: Type | None, budget: Budget, depth: int) -> Type:
    if stated or data.failed:
        return stated.of_unknown if stated else ANY
    hints = [type_of(option, budget, depth) for option in data.options]
    if len(set(hints)) == 1:
        return hints[0]
    if data.entries:
        hints.append(_of_structure(data.entries, budget, depth))
    if data.each:
        hints.append(made("list", type_of(data.each, budget, depth)))
    return unseen(*hints)


def common_type(values: Sequence[Value], budget: Budget, source: Value | None = None) -> Type | None:
    """That to which Terraform converts them all. What it takes on trust is noted in the budget's `doubts`."""
    types = [type_of(value, budget) for value in values]
    found = unify(types)
    if found and found.assumed and len(values) > 1:
        budget.doubts.add((name_of(*([source] if source else values)), found.assumed))
    return found


def name_of(*values: Value) -> str:
    """The reference by which one of them came, for a message."""
    return next((step.label for each in values for step in each.trail if not step.silent), "an expression")


def has_unseen(type_: Type) -> bool:
    return type_.has_any and (type_.kind == "unseen" or any(map(has_unseen, type_.parts)))
