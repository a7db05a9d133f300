"""The fixes that the kinds of cause choose from. Each raises Refusal."""

from collections.abc import Callable
from dataclasses import replace

from codemod import AttributePath, Context, Fix, IgnoreChanges, Refusal, format_path
from codemod.adopt import Agreement, Drift, ignore_change, write_live_value
from codemod.rules import Symptom, unsafe
from transforms.causes.access import grants_access
from transforms.causes.memo import per_context

Cure = Callable[[Context], Fix]


def stating(context: Context, symptom: Symptom) -> Fix:
    """Writes the live value where the value is defined."""
    fix = write_live_value(context, _agreement(context), _drift(symptom))
    return (
        replace(fix, effect="The fix puts the live value in the code. Nothing to apply.")
        if not fix.pending
        else fix
    )


def ignoring(context: Context, symptom: Symptom, reason: str) -> Fix:
    """Ignores the narrowest path that is valid. `reason` is for the comment beside it."""
    fix = ignore_change(_drift(symptom))
    [edit] = fix.edits
    assert isinstance(edit, IgnoreChanges)
    fix = replace(fix, edits=(replace(edit, reason=reason),))
    return sparing_others(context, symptom, fix, lambda path: path[: len(edit.paths[0])] == edit.paths[0])


def sparing_others(
    context: Context, symptom: Symptom, fix: Fix, hides: Callable[[AttributePath], bool]
) -> Fix:
    """A fix that also hides a change of another cause is unsafe, or none if that change grants access."""
    diagnoses, plan, resource = context.diagnoses, symptom.plan, symptom.resource
    own = diagnoses.find(symptom.instance, plan, resource, symptom.path)
    for change in resource.changes:
        # The symptom has a completed copy of an excerpt.
        is_own = change is symptom.change or (change.excerpts and change.path == symptom.path)
        if is_own or change.recomputed or change.is_noise or not hides(change.path):
            continue
        case = diagnoses.find(symptom.instance, plan, resource, change.path)
        other = case.symptom if case else replace(symptom, change=change)
        if case is None or own is None or case.cause is not own.cause or case.diagnosis.cure is None:
            reason = f"that would also hide another change of {other.name}"
            if grants_access(other):
                raise Refusal(f"{reason}, which bears on access")
            fix = unsafe(fix, reason)
    return fix


def first_of(context: Context, *cures: Cure) -> Fix:
    """If all refuse, the first says why."""
    refusals = []
    for cure in cures:
        try:
            return cure(context)
        except Refusal as refusal:
            refusals.append(refusal)
    raise refusals[0]


def ignore_advice(symptom: Symptom) -> str:
    steps = symptom.path
    stem = format_path(steps[: next((at for at, step in enumerate(steps) if isinstance(step, int)), None)])
    name = stem if len(stem) < len(symptom.name) else symptom.name
    if symptom.in_sight and symptom.instance.editable:
        return f"Add {name} to ignore_changes"
    return f"Ask the module's authors to add {name} to ignore_changes"


@per_context
def _agreement(context: Context) -> Agreement:
    symptoms = (case.symptom for case in context.diagnoses if case.symptom.in_sight)
    return Agreement(context.evidence, map(_drift, symptoms))


def _drift(symptom: Symptom) -> Drift:
    if not symptom.in_sight:
        raise Refusal("the resource lies in a module that cannot be read")
    return Drift(symptom.plan, symptom.resource, symptom.instance, symptom.change)
