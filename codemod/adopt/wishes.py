"""What the code should say for a change to go: the live value, if it is fit to be written."""

from collections.abc import Mapping
from dataclasses import replace

from codemod.adopt.drift import Drift
from codemod.plan import AttributeChange, PlanValue
from codemod.rules.evidence.positions import blocks_at
from codemod.rules.live_values import Wish, live_wish
from codemod.rules.plain_data import holds
from codemod.rules.refusal import Refusal
from codemod.syntax import AttributePath
from codemod.terraform import Body, Value


def wish_for(drift: Drift, change: AttributeChange) -> Wish:
    """`change` has the code's indexes. Raises Refusal."""
    member = drift.member(change.path)
    if isinstance(change.path[-1], int) and isinstance(change.live, dict):
        change = replace(change, live=_writable(drift, change.path, change.live))
    if member and member.required and _leaves_none(drift, change):
        raise Refusal("the provider requires it, so it cannot be left out of the code")
    wish = live_wish(drift.instance, change)
    if member and member.is_set:
        return replace(wish, ordered=False)
    if change.partial:
        return replace(wish, data=_spliced(drift.instance.at(change.path), change), ordered=True)
    return wish


def _leaves_none(drift: Drift, change: AttributeChange) -> bool:
    if not isinstance(change.path[-1], int):
        return change.live is None or (change.live == [] and not change.partial)
    return change.live is None and len(blocks_at(drift.instance, change.path[:-1])) < 2


def _writable(drift: Drift, path: AttributePath, block: Mapping[str, PlanValue]) -> dict[str, PlanValue]:
    """A live block without its read-only attributes."""
    kept: dict[str, PlanValue] = {}
    for name, value in block.items():
        member = drift.member((*path, name))
        if member is None and not _sibling_sets(drift, path, name, value):
            raise Refusal(f"the provider's schema is not known, so the block's {name} may be read-only")
        if member and member.read_only:
            continue
        if member and member.is_block and isinstance(value, list):
            value = [_writable(drift, (*path, name), v) if isinstance(v, dict) else v for v in value]
        kept[name] = value
    return kept


def _sibling_sets(drift: Drift, path: AttributePath, name: str, value: PlanValue) -> bool:
    """Without a schema, an argument is known to be one where another block of the type sets it."""
    if isinstance(value, dict) or (isinstance(value, list) and any(isinstance(v, dict) for v in value)):
        return False
    blocks = blocks_at(drift.instance, path[:-1]) if isinstance(path[-1], int) else []
    return any(isinstance(block.data, Body) and block.data.attribute(name) for block in blocks)


def _spliced(value: Value, change: AttributeChange) -> list[PlanValue]:
    """Of a long list, plan text shows a window. Its place is certain if the code's list has it just once."""
    present, window = value.elements(), change.planned
    if isinstance(window, list) and isinstance(change.live, list) and window:
        starts = [
            start
            for start in range(len(present) - len(window) + 1)
            if holds(Value(present[start : start + len(window)]), window)
        ]
        if len(starts) == 1:
            items: list[PlanValue] = [item.string for item in present]
            return items[: starts[0]] + change.live + items[starts[0] + len(window) :]
    raise Refusal("plan text hides a part of the list, whose order matters; pass the JSON plan")
