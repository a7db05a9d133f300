"""Nested blocks that only trade places, which a plan shows argument by argument."""

from collections import Counter
from dataclasses import dataclass

from codemod import (
    AttributeChange,
    AttributePath,
    Context,
    Fix,
    PlanValue,
    Refusal,
    Reorder,
    ReorderBlocks,
    ResolvedBlock,
    Safety,
    Site,
    syntax,
)
from codemod.rules import Symptom, blocks_at, fitting, holds_hidden, is_foreign
from transforms.causes.meaning import order_matters
from transforms.causes.memo import per_context

_Shown = dict[str, PlanValue]
_Side = dict[AttributePath, PlanValue]
# With one of these, a block's place decides nothing.
_RANKS = frozenset({"priority", "failover_priority", "order"})
_EFFECT = "The fix puts them in the live order. Nothing to apply."


@dataclass(frozen=True, slots=True)
class Swap:
    # The type of block, as the plan has it.
    stem: AttributePath
    # What the plan shows of the blocks that move, in the live order.
    live: list[_Shown]


def find(context: Context, symptom: Symptom) -> Swap | None:
    path, change = symptom.path, symptom.change
    if isinstance(change.live, list) and isinstance(change.planned, list):
        blocks = [block for block in change.live if isinstance(block, dict)]
        is_swap = bool(blocks) and Counter(map(repr, blocks)) == Counter(map(repr, change.planned))
        return Swap(path, blocks) if is_swap and _may_move(path, blocks) and _are_blocks(symptom) else None
    found = _found(context)
    for stem in (path[:depth] for depth, step in enumerate(path[:-1]) if isinstance(step, int)):
        key = (symptom.plan.name, symptom.resource.address, stem)
        if key not in found:
            found[key] = _among(symptom, stem)
        if found[key]:
            return found[key]
    return None


@per_context
def _found(context: Context) -> dict[object, Swap | None]:
    return {}


def _are_blocks(symptom: Symptom) -> bool:
    body, rest = symptom.instance.locate(symptom.code_path or symptom.path)
    return len(rest) == 1 and bool(body.block_sites(str(rest[0])))


def _among(symptom: Symptom, stem: AttributePath) -> Swap | None:
    depth = len(stem)
    places: dict[object, list[AttributeChange]] = {}
    for change in symptom.resource.changes:
        if change.path[:depth] == stem and not change.recomputed:
            if len(change.path) < depth + 2:
                return None
            places.setdefault(change.path[depth], []).append(change)
    # Where blocks move, so do their secrets, which cannot be compared.
    told = [
        [each for each in place if not holds_hidden([each.live, each.planned])] for place in places.values()
    ]
    before: list[_Side] = [
        {each.path[depth + 1 :]: each.live for each in place if each.live} for place in told
    ]
    after: list[_Side] = [
        {each.path[depth + 1 :]: each.planned for each in place if each.planned} for place in told
    ]
    if len(places) < 2 or not all(before) or not _are_permuted(before, after):
        return None
    live = [{str(path[0]): value for path, value in side.items() if len(path) == 1} for side in before]
    # Blocks that keep their names have traded values, and not places.
    if not all("name" in block for block in live) and _are_named(symptom, stem):
        return None
    return Swap(stem, live) if _may_move(stem, live) else None


def _are_permuted(*sides: list[_Side]) -> bool:
    """What two neighbours share shows for neither, so each argument is compared on its own."""
    before, after = (Counter(repr(item) for block in side for item in block.items()) for side in sides)
    whole = (Counter(repr(sorted(map(repr, block.items()))) for block in side) for side in sides)
    return before == after and (next(whole) == next(whole) or all(("name",) in block for block in sides[0]))


def _are_named(symptom: Symptom, stem: AttributePath) -> bool:
    bodies = (block.data for block in blocks_at(symptom.instance, stem))
    return not symptom.in_sight or any(
        isinstance(body, ResolvedBlock) and body.has("name") for body in bodies
    )


def _may_move(stem: AttributePath, blocks: list[_Shown]) -> bool:
    return not order_matters(stem) or all(not _RANKS.isdisjoint(block) for block in blocks)


def moving(symptom: Symptom, swap: Swap) -> Fix:
    """Raises Refusal."""
    instance, order = symptom.instance, _order(symptom, swap)
    parent, rest = instance.locate(_stem(symptom, swap))
    blocks = parent.nested(str(rest[0])) if parent.block_sites(str(rest[0])) else []
    if items := _written_list(parent, rest, blocks, len(order)):
        return Fix((Reorder(items, tuple(order)),), Safety.SAFE, _EFFECT)
    if not instance.editable or len(parent.sites) > 1 or any(each.generator for each in (parent, *blocks)):
        raise Refusal("its blocks are generated or overridden, or lie in a module that cannot be edited")
    if len(blocks) != len(order) or len(instance.scope.workspace.siblings(instance)) > 1:
        raise Refusal("the block also makes other resources, whose live order may differ")
    edit = ReorderBlocks(parent.site, str(rest[0]), tuple(order))
    return Fix((edit,), Safety.SAFE, _EFFECT)


def _written_list(
    parent: ResolvedBlock, rest: AttributePath, blocks: list[ResolvedBlock], count: int
) -> Site[syntax.Tuple] | None:
    """The list whose items are the objects, or that one dynamic block makes its blocks from."""
    sources = {block.dynamic_for_each for block in blocks}
    if len(sources) > 1 or None in sources or parent.generator:
        return None
    for_each = next(iter(sources), None)
    value = parent.evaluate(for_each) if for_each else parent.at(rest)
    site = value.literal
    if site is None or is_foreign(site) or value.is_set or not isinstance(site.node, syntax.Tuple):
        return None
    is_alone = len(parent.instance.scope.workspace.siblings(parent.instance)) == 1
    return site.at(site.node) if is_alone and len(site.node.items) == count else None


def is_in_order(symptom: Symptom, swap: Swap) -> bool:
    try:
        order = _order(symptom, swap)
    except Refusal:
        return False
    return order == sorted(order)


def _stem(symptom: Symptom, swap: Swap) -> AttributePath:
    return (symptom.code_path or symptom.path)[: len(swap.stem)]


def _order(symptom: Symptom, swap: Swap) -> list[int]:
    """For each place in the code, the block that belongs there."""
    blocks = blocks_at(symptom.instance, _stem(symptom, swap))
    found = [fitting(blocks, shown) for shown in swap.live]
    moved = [indexes[0] for indexes in found if len(indexes) == 1]
    if not symptom.in_sight or len(set(moved)) != len(found):
        raise Refusal("the plan does not tell which blocks of the code it means")
    sources = dict(zip(sorted(moved), moved, strict=True))
    return [sources.get(index, index) for index in range(len(blocks))]
