"""Unary, binary and conditional operators."""

import math
import operator
from collections.abc import Callable

from codemod.terraform.config.types import ANY, BOOL, NUMBER, Type
from codemod.terraform.eval.budget import Budget
from codemod.terraform.eval.conversion import (
    Converter,
    NotPlain,
    is_primitive,
    same,
    to_plain,
    to_primitive,
    with_type,
)
from codemod.terraform.eval.inference import common_type, has_unseen, type_of
from codemod.terraform.eval.values import Step, Value, failure, one_of, spoiled_by, unknown

# Terraform's numbers have 512 bits. Past these, Python's would not agree with them.
LARGEST_EXACT = 2**53
EXACT_FRACTION = 2**10

_NUMERIC: dict[str, Callable[[float, float], float | bool]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "%": math.fmod,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def unary(symbol: str, operand: Value) -> Value:
    if symbol == "-":
        return _arithmetic("*", Value(-1), operand, exact_only=False)
    if spoiled := spoiled_by(operand):
        return spoiled
    if operand.boolean is None:
        return failure("a bool is required", operand)
    return Value(not operand.boolean, inputs=(operand,))


def binary(symbol: str, left: Value, right: Value, budget: Budget) -> Value:
    if symbol in ("==", "!="):
        equal = _equal(left, right, budget)
        return equal if symbol == "==" else unary("!", equal)
    return _arithmetic(symbol, left, right)


def logical(symbol: str, left: Value, right: Value) -> Value:
    deciding = symbol == "||"
    given = (left, right)
    left, right = to_primitive(left, "bool"), to_primitive(right, "bool")
    if any(side.failed and not was.failed for side, was in zip((left, right), given, strict=True)):
        return failure("a bool is required", *given)
    for side, other in ((left, right), (right, left)):
        if side.boolean is deciding and (side is left or not other.failed):
            return Value(deciding, inputs=(side,))
    is_faulty = any(side.failed or side.is_null for side in (left, right))
    if right.boolean is deciding or (is_faulty and _may_pass(left, right)):
        return unknown("only some releases pass over an operand that fails", left, right)
    if spoiled := spoiled_by(left, right):
        return spoiled
    return Value(not deciding, inputs=(left, right))


def _may_pass(*operands: Value) -> bool:
    """Whether `&&` or `||` may give a result although one operand is null or fails."""
    return any(side.is_null or not (side.known or side.failed) for side in operands)


def _equal(left: Value, right: Value, budget: Budget) -> Value:
    for null, other in ((left, right), (right, left)):
        if null.is_null and (other.is_null or other.not_null):
            return Value(other.is_null, inputs=(null, _presence(other)))
    if spoiled := spoiled_by(left, right):
        return spoiled
    if is_primitive(left) or is_primitive(right):
        return Value(same(left.data, right.data), inputs=(left, right))
    try:
        equal = same(to_plain(left, budget), to_plain(right, budget))
    except NotPlain as error:
        return unknown(error.cause.reason, left, right)
    types = type_of(left, budget), type_of(right, budget)
    if equal and any(map(has_unseen, types)):
        return unknown("equal collections may still differ in type", left, right)
    # `tolist([]) == []` is false.
    return Value(equal and types[0] is types[1], inputs=(left, right))


def _presence(value: Value) -> Value:
    """An input for a test against null, which no edit of a value that is there can change."""
    if not value.known or value.is_null:
        return value
    # Only its removal can, and the step tells where that would be.
    return Value(None, trail=(*value.trail, Step("", value.origin, silent=True)), inputs=value.inputs)


def _arithmetic(symbol: str, left: Value, right: Value, *, exact_only: bool = True) -> Value:
    left, right = to_primitive(left, "number"), to_primitive(right, "number")
    if spoiled := spoiled_by(left, right):
        return spoiled
    a, b = left.number, right.number
    if a is None or b is None:
        return failure("a number is required", left, right)
    if symbol in "/%" and b == 0:
        return unknown("it divides by zero", left, right)
    result = _NUMERIC[symbol](a, b)
    if not isinstance(result, bool):
        if max(abs(a), abs(b), abs(result)) >= LARGEST_EXACT or (
            exact_only and not all((number * EXACT_FRACTION).is_integer() for number in (a, b, result))
        ):
            return unknown("the exact result of the arithmetic is not followed", left, right)
        if symbol in "*/" and result == 0 and math.copysign(1, result) < 0:
            return unknown("Terraform keeps the sign of a zero", left, right)
        result = int(result) if result.is_integer() else result
    return Value(result, inputs=(left, right))


def result_type(symbol: str) -> Type:
    return NUMBER if symbol in ("+", "-", "*", "/", "%") else BOOL


def choose(condition: Value, when_true: Value, when_false: Value) -> Value:
    """The arms are lazy, and the one that is not taken is looked at only where it bears on the result."""
    if condition.failed:
        return with_type(condition, None)
    if not condition.known:
        return one_of(condition.why_unknown, (when_true, when_false), condition)
    if condition.boolean is None:
        return failure("a condition must be a bool", condition)
    taken, other = (when_true, when_false) if condition.boolean else (when_false, when_true)
    result = taken.via(inputs=(condition,))
    if taken.is_empty and not taken.missing_key and _tests_for_missing_key(condition, other):
        result.missing_key = other.missing_key
    return result


def or_null(condition: Value, arms: tuple[Value, Value], other: Value) -> Value:
    """A conditional with a bare null, which takes the type of the other arm."""
    result = choose(condition, *arms)
    if result.type is None and (result.is_null or not condition.known or condition.boolean is None):
        is_other = condition.boolean is (other is arms[0])
        return result if is_other else with_type(result, Type("like", sample=other))
    return result


def conditional(condition: Value, arms: tuple[Value, Value], budget: Budget) -> Value:
    """Both arms are converted to one type, whichever is taken."""
    types = [type_of(arm, budget) for arm in arms]
    if any(arm.failed and arm.type is None for arm in arms):
        # Terraform passes over the failure of an arm that is not taken, and so over its type.
        result = choose(condition, *arms)
        result.unified |= result.type is None
        return result
    if ANY in types:
        return or_null(condition, arms, arms[types[0] is ANY])
    common = common_type(arms, budget)
    if common is None:
        return failure("the two results of a conditional must have the same type", condition, *arms)
    converter = Converter(budget)
    if condition.boolean is not None:
        return converter.unified(choose(condition, *arms), common)
    result = choose(condition, *(converter.unified(arm, common) for arm in arms))
    return with_type(result, common)


def _tests_for_missing_key(condition: Value, other: Value) -> bool:
    """`x.key != null ? x.key : []` falls back just as `try` does."""
    missing_keys = [part.missing_key for part in condition.parts(elements=False) if part.missing_key]
    return any(
        other.missing_key and other.missing_key.key == missing_key.key for missing_key in missing_keys
    ) and (other.is_null or other.failed)
