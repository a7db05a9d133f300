"""The fix that writes a live value into the code, if the value is fit to be written."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from codemod.adopt.collection_edits import GeneratedBlocks, item_edits
from codemod.adopt.document_edits import document_edits
from codemod.adopt.drift import Agreement, Drift, require_own_value, unknown_repetition
from codemod.edit import Edit, InsertAfter, InsertBlock
from codemod.engine import Context, Fix, Safety
from codemod.plan import AttributeChange, PlanValue, holds_hidden
from codemod.rules.evidence import blocks_at, fitting, placed, shown_at
from codemod.rules.finding import Refusal
from codemod.rules.ignores import describe
from codemod.rules.live_values import Agrees, DesiredValue, ValueEdits, live_value, set_value
from codemod.rules.plain_data import holds
from codemod.syntax import AttributePath
from codemod.terraform import ResolvedBlock, Value

WRITTEN = "The code then says what is live, so the next apply leaves it alone."
_UNSET = "The code no longer sets it. If the provider has a default for it, the next plan shows that."
_MAY_BE_REQUIRED = (
    "The code no longer sets it. Unsafe, because the provider's schema is not known, and may require it."
)
_NOT_ALIKE = "which is not among those that drifted the same way"


def write_live_value(context: Context, agreement: Agreement, drift: Drift) -> Fix:
    """Raises Refusal."""
    change = writable_change(drift)
    agrees = partial(agreement.agrees, drift)
    if edits := document_edits(context, drift.instance, change, agrees):
        return Fix(edits, Safety.SAFE, WRITTEN)
    desired = desired_value(drift, change)
    if isinstance(desired.path[-1], int):
        edits = _block_edits(context, drift, desired, agrees)
    elif holds_hidden(change.planned):
        raise Refusal("the plan does not show the value that the code gives it, which may be sensitive")
    else:
        edits = item_edits(context, change, desired, agrees) or _set_once(context, agreement, drift, desired)
    if desired.data is None and not isinstance(desired.path[-1], int) and drift.member(desired.path):
        return Fix(edits, Safety.SAFE, _UNSET, pending=(drift.instance,))
    if _may_be_required(drift, desired):
        return Fix(edits, Safety.UNSAFE, _MAY_BE_REQUIRED)
    return Fix(edits, Safety.SAFE, WRITTEN)


def _may_be_required(drift: Drift, desired: DesiredValue) -> bool:
    """Whether it takes away an argument, or the last block of a type, of a resource with no schema."""
    instance, path = drift.instance, desired.path
    if desired.data is not None or instance.scope.workspace.knowledge.schema_of(instance.type):
        return False
    if isinstance(path[-1], int):
        return len(blocks_at(instance, path[:-1])) < 2
    return len(instance.locate(path)[1]) == 1


def writable_change(drift: Drift) -> AttributeChange:
    """With the code's indexes. Raises Refusal."""
    require_own_value(drift)
    change = placed(drift.instance, drift.resource, drift.change)
    assert change
    if block := unknown_repetition(drift.instance.locate(change.path[:-1])[0]):
        raise Refusal(f"the files do not show every instance of {block}, and the edit would change them all")
    return change


def _set_once(
    context: Context, agreement: Agreement, drift: Drift, desired: DesiredValue
) -> tuple[Edit, ...]:
    """An edit of a block that all its instances agree on is worked out for the first of them."""
    instance, change = drift.instance, drift.change
    body = instance.locate(desired.path)[0]
    key = (instance.scope.config, body.site, desired.path, repr((change.live, change.planned, desired.data)))
    if key in agreement.block_edits:
        return agreement.block_edits[key]
    result = _agreed(context, desired, partial(agreement.agrees, drift))
    if result.in_block:
        agreement.block_edits[key] = result.edits
    return result.edits


def _agreed(context: Context, desired: DesiredValue, agrees: Agrees) -> ValueEdits:
    result = set_value(context, desired, agrees, most_others=1)
    if result.others:
        raise Refusal(f"the block is also used for {describe(result.others[0])}, {_NOT_ALIKE}")
    if not result.edits:
        raise Refusal("the code says so already, and the planned value is the provider's own")
    return result


def _block_edits(context: Context, drift: Drift, desired: DesiredValue, agrees: Agrees) -> tuple[Edit, ...]:
    generated = GeneratedBlocks(context, desired, agrees)
    if desired.data is None:
        edit = generated.removal()
        return (edit,) if edit else _agreed(context, desired, agrees).edits
    body, rest = desired.instance.locate(desired.path[:-1])
    if body.attribute(str(rest[0])):
        raise Refusal(
            f"{rest[0]} is written as a list of objects, and the plan does not give a whole new one"
        )
    member = drift.member(desired.path)
    ordered = not (member and member.is_set)
    if ordered and not _goes_last(drift, desired):
        return tuple(
            _after_previous(drift, desired, edit) for edit in _agreed(context, desired, agrees).edits
        )
    edit = generated.addition(ordered=ordered)
    return (edit,) if edit else _agreed(context, desired, agrees).edits


def _goes_last(drift: Drift, desired: DesiredValue) -> bool:
    """Whether the live blocks from this one on are all missing from the code."""
    stem, index = drift.change.path[:-1], drift.change.path[-1]
    live = shown_at(drift.resource, stem)
    if (
        not isinstance(live, list)
        or not isinstance(index, int)
        or not blocks_at(desired.instance, desired.path[:-1])
    ):
        return True
    missing = {change.path[-1] for change in drift.resource.changes if change.path[:-1] == stem}
    return missing.issuperset(range(index, len(live)))


def _after_previous(drift: Drift, desired: DesiredValue, edit: Edit) -> Edit:
    *stem, index = drift.change.path
    assert isinstance(index, int)
    blocks = blocks_at(desired.instance, desired.path[:-1])
    previous = shown_at(drift.resource, (*stem, index - 1)) if index else None
    found = fitting(blocks, previous) if isinstance(previous, dict) else []
    block = blocks[found[0]].data if len(found) == 1 else None
    if not isinstance(edit, InsertBlock) or not isinstance(block, ResolvedBlock) or block.generator:
        raise Refusal(f"the order of {stem[-1]} blocks matters, and the code has no written order to change")
    return InsertAfter(block.site, edit.code)


def desired_value(drift: Drift, change: AttributeChange) -> DesiredValue:
    """`change` has the code's indexes. Raises Refusal."""
    member = drift.member(change.path)
    if isinstance(change.path[-1], int) and isinstance(change.live, dict):
        change = replace(change, live=_writable(drift, change.path, change.live))
    if member and member.required and _leaves_none(drift, change):
        raise Refusal("the provider requires it, so it cannot be left out of the code")
    desired = live_value(drift.instance, change)
    if member and member.is_set:
        return desired._replace(ordered=False)
    if change.partial:
        return desired._replace(data=_spliced(drift.instance.at(change.path), change), ordered=True)
    return desired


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
    return any(isinstance(block.data, ResolvedBlock) and block.data.attribute(name) for block in blocks)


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
