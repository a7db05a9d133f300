"""A YAML or JSON data file as plain lists and maps, whose scalars know their places in the text."""

import math
from typing import TypeAlias

from codemod.syntax.diagnosis import locate
from codemod.syntax.errors import Fault
from codemod.syntax.expressions import Literal, Object, Tuple
from codemod.syntax.json_values import read_json
from codemod.syntax.nodes import Expression, Token
from codemod.syntax.templates import Template

Scalar: TypeAlias = bool | int | float | str | None


class DataString(Template):
    __slots__ = ()


class DataLiteral(Literal):
    __slots__ = ()


class Unclear:
    """A scalar whose value is not worked out."""


DataScalar: TypeAlias = DataString | DataLiteral
# A bare scalar has no place where it could be replaced. An alias is the same object as its anchor.
DataTree: TypeAlias = "dict[str, DataTree] | list[DataTree] | DataScalar | Unclear | Scalar"


def placed(value: Scalar, token: Token) -> DataScalar:
    return DataString((token,), (value,)) if isinstance(value, str) else DataLiteral(token, value)


def value_of(scalar: Template | Literal) -> Scalar:
    return scalar.literal if isinstance(scalar, Template) else scalar.value


def read_data(text: str, language: str) -> DataTree:
    """`language` is "json" or "yaml". Raises ParseError."""
    try:
        if language == "json":
            return _from_json(read_json(text))
        # Most runs read no YAML, and need not load its library.
        from codemod.syntax.yaml_values import read_yaml

        return read_yaml(text)
    except Fault as fault:
        raise locate(fault, text) from None


def _from_json(node: Expression) -> DataTree:
    if isinstance(node, Tuple):
        return list(map(_from_json, node.items))
    if isinstance(node, Object):
        return {str(item.name): _from_json(item.value) for item in node.items}
    assert isinstance(node, Template | Literal)
    token, value = node.elements[0], value_of(node)
    assert isinstance(token, Token)
    return Unclear() if is_inexact(value, token.text) else placed(value, token)


def is_inexact(value: Scalar, text: str) -> bool:
    """Whether Terraform keeps digits of a number that a float has lost."""
    return isinstance(value, float) and (len(text) > 16 or not math.isfinite(value) or not value)
