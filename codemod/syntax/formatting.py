"""Python values as HCL code, laid out as `terraform fmt` would."""

import math
from collections.abc import Mapping, Sequence
from itertools import groupby

from codemod.syntax.strings import format_number, is_identifier, quote

# As bare keys these mean something else, to Terraform or to other readers of HCL.
_RESERVED_KEYS = frozenset(("for", "if", "in", "null", "true", "false"))


def to_hcl(value: object) -> str:
    """Code for None, a bool, a number, a string, a list or a dict. Strings stay data, whatever they hold."""
    if value is None:
        return "null"
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, str):
        return quote(value)
    if isinstance(value, int | float):
        if isinstance(value, float) and not math.isfinite(value):
            raise ValueError(f"{value} cannot be written in HCL")
        return format_number(value)
    if isinstance(value, Mapping):
        return _object(value)
    if isinstance(value, list | tuple):
        return _tuple(value)
    raise TypeError(f"a {type(value).__name__} cannot be written in HCL")


def _tuple(values: Sequence[object]) -> str:
    items = [to_hcl(value) for value in values]
    if any("\n" in item for item in items):
        return _indented("[", [f"{item}," for item in items], "]")
    return f"[{', '.join(items)}]"


def _object(values: Mapping[object, object]) -> str:
    pairs = [(format_key(str(key)), to_hcl(value)) for key, value in values.items()]
    lines = []
    # fmt aligns each run of one-line items; an item that opens a bracket stands alone.
    for multiline, group in groupby(pairs, key=lambda pair: "\n" in pair[1]):
        run = list(group)
        widest = 0 if multiline else max(display_width(key) for key, _ in run)
        lines += [f"{key}{' ' * (widest - display_width(key))} = {code}" for key, code in run]
    return _indented("{", lines, "}") if lines else "{}"


def format_key(name: str) -> str:
    return name if name.isascii() and is_identifier(name) and name not in _RESERVED_KEYS else quote(name)


def _indented(opener: str, lines: list[str], closer: str) -> str:
    return "\n".join([opener, *lines]).replace("\n", "\n  ") + "\n" + closer


def display_width(text: str) -> int:
    """The width that `terraform fmt` gives a text: its number of grapheme clusters."""
    if text.isascii():
        return len(text) - text.count("\r\n")
    # Late: it takes long to load, and most code is ASCII.
    import regex  # type: ignore[import-untyped, unused-ignore]

    return len(regex.findall(r"\X", text))
