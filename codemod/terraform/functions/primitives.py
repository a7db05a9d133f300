"""Conversions between primitive values, and the checks that all functions share."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable
from decimal import Decimal, InvalidOperation
from inspect import CO_VARARGS
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from fractions import Fraction

MAX_TEXT = 1_000_000
MAX_ITEMS = 100_000
# Terraform's numbers have 512 bits, which hold 154 digits.
MAX_DIGITS = 150
_TOO_LARGE = 10**MAX_DIGITS

Functions = dict[str, Callable[..., object]]


class FunctionError(Exception):
    """Terraform would certainly fail here."""


class Unsupported(Exception):
    """We cannot tell what Terraform would do."""


def to_string(value: object) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, int | float):
        if not abs(value) < _TOO_LARGE:
            raise Unsupported("the number is too large")
        return str(value) if isinstance(value, int) else _write_decimal(value)
    raise FunctionError("a string is required")


def _write_decimal(number: float) -> str:
    written = Decimal(repr(number))
    return str(int(written)) if number.is_integer() else format(written, "f")


def to_number(value: object) -> int | float:
    if isinstance(value, int | float) and not isinstance(value, bool):
        return value
    if not isinstance(value, str):
        raise FunctionError("a number is required")
    if re.fullmatch(r"[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][+-]?[0-9]+)?", value):
        return _parse_decimal(value)
    if re.fullmatch(r"[+-]?([Ii]nf|[0-9.]+[pP][+-]?[0-9]+)", value):
        raise Unsupported("the number has an unusual form")
    raise FunctionError("a number is required")


def to_bool(value: object) -> bool:
    if isinstance(value, bool):
        return value
    if value in ("true", "1", "false", "0"):
        return value in ("true", "1")
    raise FunctionError("a bool is required")


def _parse_decimal(text: str) -> int | float:
    try:
        number = Decimal(text)
    except InvalidOperation:
        raise Unsupported("the number is out of range") from None
    if len(text) > MAX_DIGITS or abs(number.adjusted()) > MAX_DIGITS:
        raise Unsupported("the number is out of range")
    if number.is_zero() and number.is_signed():
        raise Unsupported("Terraform keeps the sign of a zero")
    return plain(_fraction(number))


def exact(value: object) -> Fraction:
    """A number as the decimal that was written, not as its nearest binary fraction."""
    number = to_number(value)
    if not abs(number) < _TOO_LARGE:
        raise Unsupported("the number is too large")
    return _fraction(repr(number) if isinstance(number, float) else number)


def _fraction(number: Decimal | str | int) -> Fraction:
    import fractions  # Slow to load, and many runs do no arithmetic.

    return fractions.Fraction(number)


def plain(number: Fraction) -> int | float:
    """The int or float that stands for exactly this number."""
    if abs(number) >= _TOO_LARGE:
        raise Unsupported("the number is too large")
    if number.denominator == 1:
        return number.numerator
    if exact(float(number)) != number:
        raise Unsupported("the number has too many digits")
    return float(number)


def to_int(value: object) -> int:
    number = exact(value)
    if number.denominator != 1 or not -(2**63) <= number < 2**63:
        raise FunctionError("a whole number is required")
    return number.numerator


def to_list(value: object) -> list[object]:
    if not isinstance(value, list):
        raise FunctionError("a list is required")
    return value


def to_strings(value: object) -> list[str]:
    return [to_string(item) for item in to_list(value)]


def characters(text: str) -> str:
    """Text that may be counted by code point, as each is one character to Terraform too."""
    if "\r\n" in text or not (text.isascii() or all(map(_stands_alone, text))):
        raise Unsupported("the text may have characters of several code points")
    return text


def _stands_alone(character: str) -> bool:
    simple = character < "\u0530" or "\u4e00" <= character <= "\u9fff"
    return simple and not unicodedata.category(character).startswith("M")


def limit(size: int, most: int = MAX_TEXT) -> None:
    if size > most:
        raise Unsupported("the result is too large")


def checked(name: str, function: Callable[..., object]) -> Callable[..., object]:
    """Add what Terraform does around every call: count the arguments, and normalise the text."""
    most = function.__code__.co_argcount
    least = most - len(function.__defaults__ or ())
    variadic = function.__code__.co_flags & CO_VARARGS

    def call(*arguments: object) -> object:
        if len(arguments) < least or (len(arguments) > most and not variadic):
            raise FunctionError(f"wrong number of arguments for {name}")
        try:
            result = function(*arguments)
        except (RecursionError, UnicodeError):
            raise Unsupported("the value is nested too deeply or is not valid text") from None
        if not isinstance(result, str):
            return result
        limit(len(result))
        return unicodedata.normalize("NFC", result)

    return call
