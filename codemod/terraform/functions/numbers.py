"""Functions on numbers."""

import math
import re
from fractions import Fraction

from .primitives import (
    MAX_DIGITS,
    FunctionError,
    Functions,
    Unsupported,
    exact,
    plain,
    to_int,
    to_list,
    to_number,
)

_MAX_RANGE = 1024


def _binary(value: object) -> Fraction:
    """A number that Terraform holds without rounding, so that sums of such numbers are exact."""
    number = exact(value)
    if number.denominator.bit_count() != 1:
        raise Unsupported("the result depends on rounding")
    return number


def range_(first: object, *others: object) -> list[int | float]:
    if len(others) > 2:
        raise FunctionError("range takes up to three arguments")
    numbers = [_binary(value) for value in (first, *others)]
    start, end = numbers[:2] if others else (Fraction(0), numbers[0])
    step = numbers[2] if len(numbers) == 3 else Fraction(-1 if end < start else 1)
    if step == 0:
        raise Unsupported("the step is zero")
    steps = (end - start) / step
    if not 0 <= steps <= _MAX_RANGE:
        raise FunctionError("the range runs the wrong way or is too long")
    return [plain(start + step * index) for index in range(math.ceil(steps))]


def sum_(values: object) -> int | float:
    if not to_list(values):
        raise FunctionError("an empty list has no sum")
    return plain(sum(map(_binary, to_list(values)), Fraction(0)))


def pow_(base: object, power: object) -> int | float:
    number, exponent = exact(base), exact(power)
    # Terraform computes this in 64-bit floats, which are exact only for small whole numbers.
    if number.denominator == exponent.denominator == 1 and 0 <= exponent <= 64:
        result = number ** int(exponent)
        if abs(result) <= 2**53:
            return plain(result)
    raise Unsupported("the result depends on rounding")


def signum(value: object) -> int:
    number = to_int(value)
    return (number > 0) - (number < 0)


def parseint(text: object, base: object) -> int | float:
    radix = to_int(base)
    if not isinstance(text, str) or not 2 <= radix <= 62 or not re.fullmatch("[+-]?[0-9a-zA-Z]+", text):
        raise FunctionError("a string of digits and a base from 2 to 62 are required")
    if radix > 36 or len(text) > MAX_DIGITS:
        raise Unsupported("the base or the number is too large")
    if any(int(digit, 36) >= radix for digit in text.lstrip("+-")):
        raise FunctionError("a digit is outside the base")
    return plain(Fraction(int(text, radix)))


FUNCTIONS: Functions = {
    "abs": lambda number: abs(to_number(number)),
    "ceil": lambda number: math.ceil(exact(number)),
    "floor": lambda number: math.floor(exact(number)),
    "max": lambda first, *others: max(map(to_number, (first, *others))),
    "min": lambda first, *others: min(map(to_number, (first, *others))),
    "parseint": parseint,
    "pow": pow_,
    "range": range_,
    "signum": signum,
    "sum": sum_,
}
