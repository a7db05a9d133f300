"""Tries many fixes of one rule at once, since a trial for each would read a large file once for each."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from codemod.engine.safety import impact, validity
from codemod.engine.safety.trial import Trial
from codemod.rules.finding import Refusal
from codemod.terraform import EvaluationLimit

# Up to so many fixes are always tried alone.
FEW = 16
TOGETHER = (validity, impact)


def harmless_together(trials: Sequence[Trial]) -> Iterator[Trial]:
    """The fixes of those groups that change only what their members declare."""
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
