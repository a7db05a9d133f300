"""Encodings and hashes."""

import base64
import hashlib
import json
import re
from collections.abc import Callable
from urllib.parse import quote_plus

from .primitives import FunctionError, Functions, Unsupported, limit, to_number, to_string

_CSV_FIELD = r'(?:"((?:[^"]|"")*)"|([^",\n]*))(,|\n|\Z)'
# Go writes these as escapes, so that its JSON is safe in HTML.
_HTML_ESCAPES = {ord(character): f"\\u{ord(character):04x}" for character in "<>&\u2028\u2029"}


def jsonencode(value: object) -> str:
    if isinstance(value, str):
        if "\b" in value or "\f" in value:
            raise Unsupported("the escape of a control character depends on the release")
        return json.dumps(value, ensure_ascii=False).translate(_HTML_ESCAPES)
    if not isinstance(value, list | dict):
        return "null" if value is None else to_string(value)
    parts, size = [], 0
    for item in sorted(value) if isinstance(value, dict) else value:
        part = jsonencode(item) + (":" + jsonencode(value[item]) if isinstance(value, dict) else "")
        size += len(part) + 1
        limit(size)
        parts.append(part)
    return ("{%s}" if isinstance(value, dict) else "[%s]") % ",".join(parts)


def jsondecode(value: object) -> object:
    text = to_string(value)
    if re.search(r"\\u(?!00)", text):
        raise Unsupported("escaped text may need normalising")
    try:
        return json.loads(
            text,
            parse_int=to_number,
            parse_float=to_number,
            parse_constant=_reject,
            object_pairs_hook=_object,
        )
    except json.JSONDecodeError as error:
        if error.msg == "Extra data":
            raise Unsupported("text follows the JSON value") from None
        raise FunctionError("the text is not JSON") from None


def _reject(constant: str) -> None:
    raise FunctionError(f"{constant} is not JSON")


def _object(pairs: list[tuple[str, object]]) -> dict[str, object]:
    members = dict(pairs)
    if len(members) != len(pairs):
        raise Unsupported("a JSON object repeats a key")
    return dict(sorted(members.items()))


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode()


def base64decode(value: object) -> str:
    text = to_string(value).replace("\r", "").replace("\n", "")
    if len(text) % 4 or not re.fullmatch("[A-Za-z0-9+/]*={0,2}", text):
        raise FunctionError("the text is not Base64")
    try:
        return base64.b64decode(text).decode()
    except ValueError:
        raise FunctionError("the decoded text is not UTF-8") from None


def urlencode(value: object) -> str:
    return quote_plus(to_string(value))


def _hasher(algorithm: str, write: Callable[[bytes], str]) -> Callable[[object], str]:
    def digest(value: object) -> str:
        return write(hashlib.new(algorithm, to_string(value).encode(), usedforsecurity=False).digest())

    return digest


def csvdecode(value: object) -> list[dict[str, str]]:
    """It is as strict about quotes as Go's reader."""
    rows = _csv_rows(to_string(value).replace("\r\n", "\n").removesuffix("\r"))
    if not rows or len(set(rows[0])) < len(rows[0]):
        raise FunctionError("the first line must name each column once")
    if any(len(row) != len(rows[0]) for row in rows):
        raise FunctionError("a line has the wrong number of fields")
    return [dict(sorted(zip(rows[0], row, strict=True))) for row in rows[1:]]


def _csv_rows(text: str) -> list[list[str]]:
    field_at = re.compile(_CSV_FIELD).match
    rows, row, position = [], list[str](), 0
    while row or position < len(text):
        if not (field := field_at(text, position)):
            raise FunctionError("a quote is out of place")
        position = field.end()
        if row or field[0] != "\n":
            row.append(field[2] if field[1] is None else field[1].replace('""', '"'))
        if row and field[3] != ",":
            rows.append(row)
            row = []
    return rows


FUNCTIONS: Functions = {
    "base64decode": base64decode,
    "base64encode": lambda text: _base64(to_string(text).encode()),
    "base64sha256": _hasher("sha256", _base64),
    "base64sha512": _hasher("sha512", _base64),
    "csvdecode": csvdecode,
    "jsondecode": jsondecode,
    "jsonencode": jsonencode,
    "urlencode": urlencode,
    **{name: _hasher(name, bytes.hex) for name in ("md5", "sha1", "sha256", "sha512")},
}
