"""Tells the type that a value has in Terraform."""

from collections.abc import Sequence

from codemod.terraform.config.types import (
    ANY,
    BOOL,
    COLLECTIONS,
    NUMBER,
    STRING,
    UNSEEN,
    Type,
    made,
    object_of,
    unseen,
)
from codemod.terraform.eval.budget import MAX_DEPTH, Budget
from codemod.terraform.eval.unification import unify
from codemod.terraform.eval.values import Unknown, Value

_PRIMITIVES: dict[type, Type] = {str: STRING, bool: BOOL, int: NUMBER, float: NUMBER}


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
