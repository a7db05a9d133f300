"""Puts a fix through every check, and gives it the tier that it has earned."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from codemod.engine.safety import (
    deployments,
    impact,
    intent,
    other_readers,
    renames,
    secrets,
    unseen,
    validity,
)
from codemod.engine.safety.trial import Objection, Trial, Weight
from codemod.rules.finding import Finding, Refusal, Safety
from codemod.terraform import EvaluationLimit

CHECKS = (validity, secrets, renames, impact, unseen, other_readers, deployments, intent)
# Up to so many fixes are always tried alone.
FEW = 16
TOGETHER = (validity, impact)


def review(trials: Sequence[Trial]) -> Iterator[list[Objection]]:
    """What stands against each of one rule's fixes."""
    harmless = set(harmless_together(trials))
    for trial in trials:
        checks = [check.objections for check in CHECKS if not (check in TOGETHER and trial in harmless)]
        try:
            yield _weighed(objection for check in checks for objection in check(trial))
        except EvaluationLimit:
            yield [Objection("the result is too large to evaluate")]
        trial.forget()


def _weighed(objections: Iterable[Objection]) -> list[Objection]:
    """The weightiest first. It stops at a fatal one."""
    found = []
    for objection in objections:
        if objection.weight is Weight.FATAL:
            return [objection]
        found.append(objection)
    return sorted(dict.fromkeys(found), key=lambda objection: objection.weight is Weight.UNCONFIRMED)


def demoted(finding: Finding, objection: Objection) -> Finding:
    assert finding.fix
    opening = "Unsafe" if finding.fix.safety is Safety.SAFE else "Also unsafe"
    effect = f"{finding.fix.effect} {opening}, because {objection.reason}."
    return replace(finding, fix=replace(finding.fix, safety=Safety.UNSAFE, effect=effect))


def harmless_together(trials: Sequence[Trial]) -> Iterator[Trial]:
    """The fixes of those groups that change only what their members declare.

    A trial for each fix would read a large file once for each.
    """
    if len(trials) <= FEW:
        return
    if _is_harmless(_joint(trials)):
        yield from trials
    else:
        middle = len(trials) // 2
        yield from harmless_together(trials[:middle])
        yield from harmless_together(trials[middle:])


def _joint(trials: Sequence[Trial]) -> Trial:
    first, fixes = trials[0], [trial.fix for trial in trials]
    fix = replace(
        first.fix,
        edits=tuple(dict.fromkeys(edit for fix in fixes for edit in fix.edits)),
        pending=tuple(instance for fix in fixes for instance in fix.pending),
        resolves=tuple(change for fix in fixes for change in fix.resolves),
        respells=all(fix.respells for fix in fixes),
    )
    paths = {path: () for trial in trials for path in trial.replacements}
    joint = Trial(first.context, first.finding, fix, paths)
    joint.blocks = {trial.finding.block for trial in trials}
    return joint


def _is_harmless(joint: Trial) -> bool:
    try:
        return not any(next(check.objections(joint), None) for check in TOGETHER)
    except (Refusal, EvaluationLimit):
        # One edit is in another's way, or only some of them explode.
        return False
