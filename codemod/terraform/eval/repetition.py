"""Expands count and for_each."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from codemod.terraform.eval.budget import Budget
from codemod.terraform.eval.loops import unknown_item
from codemod.terraform.eval.values import Unknown, Value, unknown

STEPS_PER_INSTANCE = 10


@dataclass(frozen=True, slots=True)
class Repeat:
    key: str | int | None
    names: Mapping[str, Value]
    certain: bool = True
    disabled: bool = False
    wildcard: bool = False


def count_repeats(count: Value, budget: Budget) -> list[Repeat]:
    numbers = [option.number for option in count.options()]
    if None in numbers:
        index = unknown(count.why_unknown or "the count is not a number", count)
        return [Repeat(None, {"count": Value({"index": index})}, certain=False, wildcard=True)]
    sizes = [int(min(max(number or 0, 0), 2**53)) for number in numbers]
    budget.spend(max(sizes) * STEPS_PER_INSTANCE)
    return [
        Repeat(index, {"count": Value({"index": Value(index)})}, certain=index < min(sizes))
        for index in range(max(sizes))
    ]


def enabled_repeats(enabled: Value) -> list[Repeat]:
    switches = {option.boolean for option in enabled.options()}
    return [] if switches == {False} else [Repeat(None, {}, certain=switches == {True})]


def each_repeats(collection: Value, name: str, budget: Budget) -> list[Repeat]:
    if isinstance(collection.data, Unknown) and collection.data.complete:
        collection = Value(collection.data.entries, trail=collection.trail, inputs=collection.inputs)
    if not collection.known:
        filled = [option for option in collection.options() if not option.is_empty]
        if len(filled) == 1 and filled[0].known:
            return [replace(repeat, certain=False) for repeat in each_repeats(filled[0], name, budget)]
        return [replace(disabled_repeat(collection, name), disabled=False)] if filled else []
    items = collection.items()
    budget.spend(len(items) * STEPS_PER_INSTANCE)
    return [
        Repeat(
            key.data if isinstance(key.data, (str, int)) else None,
            {name: Value({"key": key, "value": element})},
            wildcard=not key.known,
        )
        for key, element in items
    ]


def disabled_repeat(collection: Value, name: str) -> Repeat:
    key, element = unknown_item(collection)
    names = {name: Value({"key": key, "value": element, "index": key})}
    return Repeat(None, names, certain=False, disabled=True, wildcard=True)
