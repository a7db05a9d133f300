"""Replaces a scalar of a YAML or JSON data file, in the style that it is written in."""

import json
import re

from codemod.edit.errors import EditError
from codemod.edit.intents import Edit, Replace
from codemod.edit.snippets import read_expression
from codemod.edit.splices import Replacement
from codemod.syntax import Literal, Site, Template, Unary
from codemod.syntax.data_values import DataScalar, DataString, Scalar, value_of
from codemod.syntax.strings import format_number

# Safe without quotes both in a block and between brackets.
_PLAIN = r"[A-Za-z0-9_/](?: ?[A-Za-z0-9_/.@+()-])*"


def edits_data(edit: Edit) -> bool:
    return isinstance(edit.target, Site) and isinstance(edit.target.node, DataScalar)


def data_obstacle(edit: Edit) -> str | None:
    """Why an edit cannot be made in a data file, if it is for one."""
    try:
        if edits_data(edit):
            replacement(edit)
    except EditError as error:
        return error.message
    return None


def replacement(edit: Edit) -> Replacement:
    """Raises EditError."""
    site = edit.target
    assert isinstance(site, Site)
    value = _constant(edit, site.place)
    # Terraform converts it as it did the old string, and other programs may rely on the type.
    if isinstance(site.node, DataString) and isinstance(value, bool | int | float):
        value = _json(value)
    text = _json(value) if site.document.is_json else _yaml(value, site.text)
    return Replacement(site.node.start, site.node.end, text)


def _constant(edit: Edit, place: str) -> Scalar:
    node = read_expression(edit.code) if isinstance(edit, Replace) else None
    match node:
        case Unary(operator="-", operand=Literal(value=int(number) | float(number))):
            return -number
        case Literal():
            return value_of(node)
        case Template(literal=str(text)) if text.replace("\n", "").replace("\t", "").isprintable():
            return text
    raise EditError(f"its definition at {place} is in a data file, where only a plain value can be replaced")


def _json(value: Scalar) -> str:
    return format_number(value) if type(value) is float else json.dumps(value, ensure_ascii=False)


def _yaml(value: Scalar, old: str) -> str:
    from codemod.syntax.yaml_values import BOOLEANS, is_plain_string

    if isinstance(value, bool):
        true, false = next((pair for pair in BOOLEANS if old in pair), BOOLEANS[0])
        return true if value else false
    if not isinstance(value, str) or old.startswith('"') or not value.isprintable():
        return _json(value)
    if old.startswith("'"):
        return "'" + value.replace("'", "''") + "'"
    return value if re.fullmatch(_PLAIN, value) and is_plain_string(value) else _json(value)
