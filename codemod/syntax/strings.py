"""Between Python values and the way HCL spells names, strings and numbers."""

import math
import re
from decimal import Decimal

BOM = "\ufeff"
CONSTANTS = {"true": True, "false": False, "null": None}
# What Go counts as white space, and so what HCL trims.
BLANKS = "\t\v\f \x85\xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u2028\u2029\u202f\u205f\u3000"  # noqa: E501
WHITESPACE = BLANKS + "\r\n"

_ESCAPE = r"\\(?:u.{4}|U.{8}|.)|\$\$\{|%%\{"
_MEANINGS = {"\\n": "\n", "\\r": "\r", "\\t": "\t", '\\"': '"', "\\\\": "\\", "$${": "${", "%%{": "%{"}
_ESCAPES = {meaning: escape for escape, meaning in _MEANINGS.items()}
_NEEDS_ESCAPE = re.compile(r'[$%]\{|["\\]|[^ -~]')


def is_identifier(text: str) -> bool:
    return not text.startswith("-") and text.replace("-", "_").isidentifier()


def unescape(text: str) -> str:
    """The meaning of a piece of a quoted string that the lexer has accepted."""
    if "\\" not in text and "{" not in text:
        return text
    return re.sub(_ESCAPE, lambda match: _MEANINGS.get(match[0]) or chr(int(match[0][2:], 16)), text)


def quote(text: str) -> str:
    """A quoted string that means exactly `text`. Raises ValueError for a lone surrogate."""
    return f'"{_NEEDS_ESCAPE.sub(_escape, text)}"'


def _escape(match: re.Match[str]) -> str:
    text = match[0]
    if text in _ESCAPES:
        return _ESCAPES[text]
    if text.isprintable():
        return text
    code = ord(text)
    if 0xD800 <= code <= 0xDFFF:
        raise ValueError("a string that is not valid Unicode cannot be written in HCL")
    return f"\\u{code:04x}" if code <= 0xFFFF else f"\\U{code:08x}"


def number_value(text: str) -> int | float:
    # Python refuses to convert very long runs of digits to an int.
    if text.removeprefix("-").isdigit() and len(text) < 600:
        return int(text)
    value = float(text)
    return int(value) if value.is_integer() and abs(value) <= 2**53 else value


def format_number(value: int | float) -> str:
    """As Terraform converts a number to a string: no exponent, and no trailing zeros."""
    if isinstance(value, int) or not math.isfinite(value):
        return str(value)
    return format(Decimal(repr(value)), "f").removesuffix(".0")
