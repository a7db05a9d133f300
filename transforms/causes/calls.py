"""Cures at the call of a module that cannot be read. All are unsafe, as they guess at what an input feeds."""

from collections.abc import Iterator

from codemod import Fix, Refusal, Replace, Safety, SetKey, Value, syntax, to_hcl
from codemod.rules import Symptom, holds_hidden, holds_unvetted

_UNREAD = "the resource lies in a module that cannot be read"
_DOUBT = "Unsafe, because the module cannot be read: check with the next plan that {} is the right input."


def respelling(symptom: Symptom) -> Fix:
    """Rewrites the one literal of the call that is the planned value. Raises Refusal."""
    _require_plain(symptom)
    call = symptom.instance
    found = [
        (name, literal)
        for name in call.attribute_names()
        for value in _within(call[name])
        if value.string == symptom.change.planned and value.string and (literal := value.literal)
        if not value.trail
    ]
    if len(found) != 1:
        raise Refusal(_UNREAD)
    [(name, literal)] = found
    effect = f"The fix passes the live spelling. {_DOUBT.format(name)}"
    return Fix((Replace(literal, to_hcl(symptom.change.live)),), Safety.UNSAFE, effect)


def passing(symptom: Symptom) -> Fix:
    """Adds a key to an object that the call passes under the name of the resource's block. Raises Refusal."""
    _require_plain(symptom)
    names = [step for step in symptom.path if isinstance(step, str)]
    site = symptom.instance.expression(names[0])
    if len(names) != 2 or site is None or not isinstance(site.node, syntax.Object) or is_passed(symptom):
        raise Refusal(_UNREAD)
    live = symptom.change.live
    if isinstance(symptom.path[-1], int):
        siblings = [each.live for each in symptom.resource.changes if each.path[:-1] == symptom.path[:-1]]
        live = [block for block in siblings if block is not None]
        if len(live) > 1:
            raise Refusal(_UNREAD)
    edit = SetKey(site.at(site.node), (names[1],), to_hcl(live))
    return Fix((edit,), Safety.UNSAFE, f"The fix passes the live value. {_DOUBT.format('.'.join(names))}")


def is_passed(symptom: Symptom) -> bool:
    """Whether the call has an input that is named as the path is."""
    first, *rest = (step for step in symptom.path if isinstance(step, str))
    return symptom.instance.has(first) and not symptom.instance.at((first, *rest)).is_null


def _require_plain(symptom: Symptom) -> None:
    change = symptom.change
    if holds_hidden(change.live) or holds_unvetted(change.live) or change.partial or not change.verbatim:
        raise Refusal("its live value may be sensitive, or the plan does not show all of it")
    if symptom.instance.declaration.repetition or not symptom.instance.editable:
        raise Refusal(_UNREAD)


def _within(value: Value) -> Iterator[Value]:
    yield value
    for element in value.elements():
        yield from _within(element)
