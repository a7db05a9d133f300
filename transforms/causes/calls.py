"""Cures at the call of a module that cannot be read. All are unsafe, as they guess at what an input feeds."""

from collections.abc import Iterator

from codemod import Edit, Fix, Instance, Refusal, Replace, Safety, SetAttribute, SetKey, Value, syntax, to_hcl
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
    """Passes the live value under the names that the resource has for it. Raises Refusal."""
    _require_plain(symptom)
    call, names = symptom.instance, [step for step in symptom.path if isinstance(step, str)]
    site, live = call.expression(names[0]), symptom.change.live
    is_block = isinstance(symptom.path[-1], int)
    if (
        _is_passed(symptom)
        or sum(each.path[:-1] == symptom.path[:-1] for each in symptom.resource.changes) * is_block > 1
    ):
        raise Refusal(_UNREAD)
    edit: Edit
    if len(names) == 2 and site and isinstance(site.node, syntax.Object):
        edit = SetKey(site.at(site.node), (names[1],), to_hcl([live] if is_block else live))
    elif len(symptom.path) == 1 and _mirrors(symptom):
        edit = SetAttribute(call.site, names[0], to_hcl(live))
    else:
        raise Refusal(_UNREAD)
    return Fix((edit,), Safety.UNSAFE, f"The fix passes the live value. {_DOUBT.format('.'.join(names))}")


def _mirrors(symptom: Symptom) -> bool:
    """An Azure Verified Module names its inputs as the arguments of its main resource, `this`."""
    source, address = symptom.instance.constant("source") or "", symptom.resource.address
    return (
        "/avm-res-" in source.lower()
        and address.name == "this"
        and len(address.modules) == len(_calls(symptom))
    )


def _calls(symptom: Symptom) -> list[Instance]:
    calls = [symptom.instance]
    while outer := calls[-1].scope.call:
        calls.append(outer)
    return calls


def _is_passed(symptom: Symptom) -> bool:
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
