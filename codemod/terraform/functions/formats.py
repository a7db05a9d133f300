"""`format` and `formatlist`."""

import re

from .encodings import jsonencode
from .primitives import (
    MAX_ITEMS,
    FunctionError,
    Functions,
    Unsupported,
    characters,
    exact,
    limit,
    to_bool,
    to_string,
)

_VERB = (
    r"%(?:%|(?P<flags>[-+# 0]*)(?P<width>[1-9][0-9]{0,4})?(?:\.(?P<precision>[0-9]{1,2}))?"
    r"(?:\[(?P<position>[1-9][0-9]{0,4})\])?(?P<verb>[a-zA-Z]))?"
)


def format_(template: object, *values: object) -> str:
    following = highest = size = 0

    def fill(match: re.Match[str]) -> str:
        nonlocal following, highest, size
        if match[0] == "%%":
            return "%"
        if match[0] == "%":
            raise Unsupported("a verb of the format is not understood")
        following = int(match["position"] or following + 1)
        highest = max(highest, following)
        if following > len(values):
            raise FunctionError("the format needs more arguments")
        text = _write(match, values[following - 1])
        size += len(text)
        limit(size)
        return text

    result = re.sub(_VERB, fill, to_string(template))
    if highest < len(values):
        raise FunctionError("the format does not use all arguments")
    return result


def _write(match: re.Match[str], value: object) -> str:
    verb, flags, width = match["verb"], match["flags"], int(match["width"] or 0)
    if verb in "dboxXf":
        return _write_number(match, value)
    if verb == "t":
        return to_string(to_bool(value))
    if verb == "v":
        text = _default_form(value, as_json="#" in flags)
    elif verb in "sq":
        text = to_string(value)
        if match["precision"] and int(match["precision"]):
            text = characters(text)[: int(match["precision"])]
        text = jsonencode(text) if verb == "q" else text
    elif verb in "eEgG":
        raise Unsupported(f"%{verb} is not supported")
    else:
        raise FunctionError(f"%{verb} is not a verb")
    if not width:
        return text
    pad = str.ljust if "-" in flags else str.rjust
    return pad(characters(text), width, "0" if "0" in flags else " ")


def _default_form(value: object, as_json: bool) -> str:
    if isinstance(value, str) and not as_json:
        return value
    if isinstance(value, int | float) and value and not as_json and not 0.0001 <= abs(value) < 1_000_000:
        raise Unsupported("the number may be written with an exponent")
    return jsonencode(value)


def _write_number(match: re.Match[str], value: object) -> str:
    number, verb, flags = exact(value), match["verb"], match["flags"]
    if verb != "f" and number.denominator != 1:
        raise FunctionError("a whole number is required")
    if "#" in flags or (verb != "f" and match["precision"]):
        raise Unsupported("this form of a number is not supported")
    if verb == "f":
        places = int(match["precision"] or 6)
        scaled = abs(number) * 10**places
        if scaled.denominator == 2:
            raise Unsupported("the result depends on rounding")
        whole, fraction = divmod(round(scaled), 10**places)
        digits = f"{whole}.{fraction:0{places}}" if places else str(whole)
    else:
        digits = format(abs(number.numerator), verb)
    sign = "-" if number < 0 else "+" if "+" in flags else " " if " " in flags else ""
    width = int(match["width"] or 0)
    if "-" in flags and "0" in flags:
        raise Unsupported("the flags of the format conflict")
    if "-" in flags:
        return (sign + digits).ljust(width)
    return sign + digits.rjust(width - len(sign), "0") if "0" in flags else (sign + digits).rjust(width)


def formatlist(template: object, *values: object) -> list[str]:
    text = to_string(template)
    lengths = {len(value) for value in values if isinstance(value, list)} or {1}
    if len(lengths) > 1:
        raise FunctionError("the lists differ in length")
    count, rows, size = lengths.pop(), [], 0
    limit(count, MAX_ITEMS)
    for row in range(count):
        rows.append(format_(text, *(value[row] if isinstance(value, list) else value for value in values)))
        size += len(rows[-1])
        limit(size)
    return rows


FUNCTIONS: Functions = {"format": format_, "formatlist": formatlist}
