"""Plain data, as a plan gives it, against the code."""

from collections.abc import Mapping
from textwrap import indent

from codemod.plan import PlanValue
from codemod.rules.finding import Refusal
from codemod.syntax import is_identifier, to_hcl
from codemod.terraform import ResolvedBlock, Value


def holds(value: Value, data: PlanValue, *, ordered: bool = True) -> bool:
    """Whether the code gives this data for certain. A block may have more arguments than the data names."""
    held = value.data
    if isinstance(held, ResolvedBlock):
        return isinstance(data, dict) and all(holds(_member(held, name), data[name]) for name in data)
    if isinstance(data, dict):
        entries = {} if held is None else held
        if not isinstance(entries, dict) or entries.keys() != data.keys():
            return False
        return all(holds(entries[key], data[key]) for key in data)
    if isinstance(data, list):
        items = [] if held is None else held
        if not isinstance(items, list) or len(items) != len(data):
            return False
        if ordered and not value.is_set:
            return all(map(holds, items, data))
        return all(any(holds(item, wanted) for item in items) for wanted in data)
    return _holds_primitive(value, data)


def _holds_primitive(value: Value, data: PlanValue) -> bool:
    if isinstance(data, bool):
        return value.boolean is data
    if isinstance(data, int | float):
        return value.number == data
    if isinstance(data, str) and isinstance(value.data, bool | int | float):
        return to_hcl(value.data) == data
    return value.data == data


def _member(body: ResolvedBlock, name: str) -> Value:
    return Value([Value(block) for block in body.nested(name)]) if body.block_sites(name) else body[name]


def block_code(block_type: str, data: Mapping[str, PlanValue]) -> str:
    """A block, laid out as `terraform fmt` would. A list of objects in it stands for nested blocks."""
    if not all(map(is_identifier, (block_type, *data))):
        raise Refusal("the plan gives it a name that HCL does not allow")
    arguments: dict[str, PlanValue] = {}
    blocks: list[str] = []
    for name, item in data.items():
        if isinstance(item, list) and item and all(isinstance(entry, dict) for entry in item):
            blocks += [block_code(name, entry) for entry in item if isinstance(entry, dict)]
        else:
            arguments[name] = item
    paragraphs = [to_hcl(arguments)[2:-2]] if arguments else []
    paragraphs += [indent(block, "  ") for block in blocks]
    return f"{block_type} {{\n" + "\n\n".join(paragraphs) + "\n}" if paragraphs else f"{block_type} {{}}"
