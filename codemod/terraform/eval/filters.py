"""Maps that a condition filters, as in `{ for k, v in all : k => v if v != null }`.

One entry does not rest on the conditions of the others, and stays known where one of those is not.
"""

from collections.abc import Mapping

from codemod.terraform.eval.indexing import member
from codemod.terraform.eval.values import Unknown, Value


class Filter(Value):
    """The input of such a map that stands for all its conditions."""

    __slots__ = ("conditions",)

    def __init__(self, source: Value, conditions: Mapping[str, Value]) -> None:
        super().__init__(None, inputs=(source.shape, *conditions.values()))
        self.conditions = conditions


def partly_known(reason: str, kept: Mapping[str, Value], by: Filter) -> Value:
    """`kept` has the entries whose conditions are true or unknown."""
    entries = {key: value for key, value in kept.items() if by.conditions[key].known}
    possible = {
        key: Value(Unknown(reason, options=(value,), may_fail=True), inputs=(by.conditions[key], value))
        for key, value in kept.items()
        if key not in entries
    }
    # Any other key is absent.
    by.inputs += tuple(possible.values())
    rest = Value(Unknown(reason, entries=possible, complete=True), inputs=(by,))
    return Value(Unknown(reason, entries=entries, rest=rest, not_null=True), inputs=(by,))


def may_hold(container: Value, key: str) -> bool:
    """Whether the files show that a map has a key, or a condition under which it does."""
    data = container.data
    if key in container.entries:
        return True
    return isinstance(data, Unknown) and (
        any(may_hold(option, key) for option in data.options) or bool(data.rest and may_hold(data.rest, key))
    )


def entry_alone(container: Value, key: str) -> Value:
    """As `container.key`, but with no input that only decides whether another key is there."""
    narrow = _narrowed(container, key)
    found = member(narrow, key)
    if found.failed and not container.known:
        return Value(found.data, trail=narrow.trail, inputs=narrow.inputs)
    return _narrowed(found, key)


def _narrowed(value: Value, key: str) -> Value:
    inputs: list[Value] = []
    for each in value.inputs:
        inputs += filter(None, (each.inputs[0], each.conditions.get(key))) if type(each) is Filter else [each]
    narrow = value.via()
    narrow.inputs = tuple(inputs)
    return narrow
