"""Finds the one type that several can be converted to, by the rules of Terraform's type system.

All types here are made by `made`, so equal types are identical.
"""

from collections.abc import Iterable
from functools import lru_cache

from codemod.terraform.config.types import ANY, COLLECTIONS, PRIMITIVES, STRING, Type, made, object_of, unseen

# Of types that are not alike, the first that all can be converted to is taken.
_PREFERRED = ("string", "number", "bool", "list", "set", "map", "tuple", "object", "any")
_COLLECTION_FOR = {"object": "map", "tuple": "list"}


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
