"""The fix that makes the code state a live value."""

from functools import partial

from codemod.adopt.agreement import Agreement
from codemod.adopt.drift import Drift
from codemod.adopt.wishes import wish_for
from codemod.edit import Edit, InsertAfter, InsertBlock
from codemod.engine import Context, Fix, Safety
from codemod.engine.ignoring import describe
from codemod.engine.live_values import Agrees, Wish, declare
from codemod.engine.positions import blocks_at, fitting, placed, shown_at
from codemod.engine.refusal import Refusal
from codemod.plan import holds_hidden
from codemod.terraform import Body, Role, Unknown, Value

STATED = "The code then says what is live, so the next apply leaves it alone."


def state(context: Context, agreement: Agreement, drift: Drift) -> Fix:
    """Raises Refusal."""
    instance = drift.instance
    change = placed(instance, drift.resource, drift.change)
    assert change
    wish = wish_for(drift, change)
    if holds_hidden(change.planned) and change.live is not None and not isinstance(change.live, list):
        raise Refusal("the code gives it a sensitive value, or one that the plan does not show")
    agrees = partial(agreement.agrees, drift)
    statement = declare(context, wish, agrees)
    if statement.others:
        other = describe(statement.others[0])
        raise Refusal(f"the block also serves {other}, which is not shown to have drifted the same way")
    if not statement.edits:
        raise Refusal("the code says so already, and the planned value is the provider's own")
    _require_no_readers(wish, agrees)
    edits = tuple(_in_order(drift, wish, edit) for edit in statement.edits)
    if wish.data is None and not isinstance(wish.path[-1], int) and drift.member(wish.path):
        effect = "The code no longer sets it. If the provider has a default, the next plan shows that."
        return Fix(edits, Safety.SAFE, effect, pending=(instance,))
    return Fix(edits, Safety.SAFE, STATED)


def _require_no_readers(wish: Wish, agrees: Agrees) -> None:
    """A block that reads an unset argument gets what the code will now set."""

    def is_read(value: Value) -> bool:
        data = value.data
        if not isinstance(data, Unknown) or data.instance is not wish.instance or not data.path:
            return False
        return wish.path[: len(data.path)] == data.path

    for reader in wish.instance.scope.workspace.flow.consumers_from(wish.instance, is_read):
        rest = wish.instance.locate(wish.path)[1]
        path = (*reader.path, *rest[1:])
        if reader.role is Role.ARGUMENT and not reader.body.dormant and not agrees(reader.instance, path):
            raise Refusal(f"it is also read by {reader}, which is not shown to have drifted the same way")


def _in_order(drift: Drift, wish: Wish, edit: Edit) -> Edit:
    """In a list of blocks the order counts, and a new block goes last unless it is told otherwise."""
    stem, index = drift.change.path[:-1], drift.change.path[-1]
    member = drift.member(stem)
    live = shown_at(drift.resource, stem)
    if not isinstance(edit, InsertBlock) or not isinstance(live, list) or (member and member.is_set):
        return edit
    assert isinstance(index, int)
    blocks = blocks_at(drift.instance, wish.path[:-1])
    removed = {change.path[-1] for change in drift.resource.changes if change.path[:-1] == stem}
    if not blocks or removed.issuperset(range(index, len(live))):
        return edit
    previous = live[index - 1] if index else None
    found = fitting(blocks, previous) if isinstance(previous, dict) else []
    block = blocks[found[0]].data if len(found) == 1 else None
    if not isinstance(block, Body) or block.generator:
        raise Refusal(f"the order of {stem[-1]} blocks counts, and it belongs before those that the code has")
    return InsertAfter(block.site, edit.code)
