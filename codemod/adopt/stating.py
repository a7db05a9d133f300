"""The fix that makes the code state a live value."""

from functools import partial

from codemod.adopt.agreement import Agreement
from codemod.adopt.drift import Drift, unknown_repetition
from codemod.adopt.generated import Generated
from codemod.adopt.lists import item_edits
from codemod.adopt.ownership import require_own_value
from codemod.adopt.wishes import wish_for
from codemod.edit import Edit, InsertAfter, InsertBlock
from codemod.engine import Context, Fix, Safety
from codemod.plan import holds_hidden
from codemod.rules.evidence.mapping import shown_at
from codemod.rules.evidence.positions import blocks_at, fitting, placed
from codemod.rules.ignores import describe
from codemod.rules.live_values import Agrees, Wish, declare
from codemod.rules.refusal import Refusal
from codemod.terraform import Body

STATED = "The code then says what is live, so the next apply leaves it alone."
_UNSET = "The code no longer sets it. If the provider has a default for it, the next plan shows that."
_NOT_ALIKE = "which is not among those that drifted the same way"


def state(context: Context, agreement: Agreement, drift: Drift) -> Fix:
    """Raises Refusal."""
    require_own_value(drift)
    change = placed(drift.instance, drift.resource, drift.change)
    assert change
    wish = wish_for(drift, change)
    if block := unknown_repetition(drift.instance.locate(change.path[:-1])[0]):
        raise Refusal(f"the files do not show all that is made from {block}, and the edit would reach it all")
    agrees = partial(agreement.agrees, drift)
    if isinstance(wish.path[-1], int):
        edits = _block_edits(context, drift, wish, agrees)
    elif holds_hidden(change.planned):
        raise Refusal("the plan does not show the value that the code gives it, which may be sensitive")
    else:
        edits = item_edits(context, change, wish, agrees) or _declared(context, wish, agrees)
    if wish.data is None and not isinstance(wish.path[-1], int) and drift.member(wish.path):
        return Fix(edits, Safety.SAFE, _UNSET, pending=(drift.instance,))
    return Fix(edits, Safety.SAFE, STATED)


def _declared(context: Context, wish: Wish, agrees: Agrees) -> tuple[Edit, ...]:
    statement = declare(context, wish, agrees)
    if statement.others:
        raise Refusal(f"the block also serves {describe(statement.others[0])}, {_NOT_ALIKE}")
    if not statement.edits:
        raise Refusal("the code says so already, and the planned value is the provider's own")
    return statement.edits


def _block_edits(context: Context, drift: Drift, wish: Wish, agrees: Agrees) -> tuple[Edit, ...]:
    generated = Generated(context, wish, agrees)
    if wish.data is None:
        edit = generated.removal()
        return (edit,) if edit else _declared(context, wish, agrees)
    body, rest = wish.instance.locate(wish.path[:-1])
    if body.attribute(str(rest[0])):
        raise Refusal(
            f"{rest[0]} is written as a list of objects, and the plan does not give a whole new one"
        )
    member = drift.member(wish.path)
    ordered = not (member and member.is_set)
    if ordered and not _goes_last(drift, wish):
        return tuple(_after_previous(drift, wish, edit) for edit in _declared(context, wish, agrees))
    edit = generated.addition(ordered=ordered)
    return (edit,) if edit else _declared(context, wish, agrees)


def _goes_last(drift: Drift, wish: Wish) -> bool:
    """Whether the live blocks from this one on are all missing from the code."""
    stem, index = drift.change.path[:-1], drift.change.path[-1]
    live = shown_at(drift.resource, stem)
    if (
        not isinstance(live, list)
        or not isinstance(index, int)
        or not blocks_at(wish.instance, wish.path[:-1])
    ):
        return True
    missing = {change.path[-1] for change in drift.resource.changes if change.path[:-1] == stem}
    return missing.issuperset(range(index, len(live)))


def _after_previous(drift: Drift, wish: Wish, edit: Edit) -> Edit:
    *stem, index = drift.change.path
    assert isinstance(index, int)
    blocks = blocks_at(wish.instance, wish.path[:-1])
    previous = shown_at(drift.resource, (*stem, index - 1)) if index else None
    found = fitting(blocks, previous) if isinstance(previous, dict) else []
    block = blocks[found[0]].data if len(found) == 1 else None
    if not isinstance(edit, InsertBlock) or not isinstance(block, Body) or block.generator:
        raise Refusal(f"the order of {stem[-1]} blocks counts, and it follows none that is written out")
    return InsertAfter(block.site, edit.code)
