"""`csvdecode`, which is as strict about quotes as Go's reader."""

import re

from .primitives import FunctionError, Functions, to_string

_FIELD = r'(?:"((?:[^"]|"")*)"|([^",\n]*))(,|\n|\Z)'


def csvdecode(value: object) -> list[dict[str, str]]:
    rows = _rows(to_string(value).replace("\r\n", "\n").removesuffix("\r"))
    if not rows or len(set(rows[0])) < len(rows[0]):
        raise FunctionError("the first line must name each column once")
    if any(len(row) != len(rows[0]) for row in rows):
        raise FunctionError("a line has the wrong number of fields")
    return [dict(sorted(zip(rows[0], row, strict=True))) for row in rows[1:]]


def _rows(text: str) -> list[list[str]]:
    field_at = re.compile(_FIELD).match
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


FUNCTIONS: Functions = {"csvdecode": csvdecode}
