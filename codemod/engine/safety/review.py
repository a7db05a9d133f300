"""Puts a fix through every check, and gives it the tier that it has earned."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from codemod.engine.safety import impact, intent, secrets, unseen, validity
from codemod.engine.safety.together import TOGETHER, harmless_together
from codemod.engine.safety.trial import Objection, Trial, Weight
from codemod.rules.finding import Finding, Safety
from codemod.terraform import EvaluationLimit

CHECKS = (validity, secrets, impact, unseen, intent)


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
