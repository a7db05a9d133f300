"""Runs the adoption, and gives each change of the plan its verdict."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from codemod.adopt.rule import Adoption, subject
from codemod.adopt.selection import Selector, is_selected, parse_selector, require_matches
from codemod.adopt.stating import STATED
from codemod.adopt.vouching import with_named_keys
from codemod.engine import Outcome, PlannedChange, ReportedFinding, Safety, Settings, run
from codemod.plan import Action, Plan

_WHOLE = {
    Action.CREATE: "it does not exist, so it has no live values",
    Action.DELETE: "adopt neither keeps nor writes whole resources",
}


def adopt(
    paths: Sequence[Path],
    settings: Settings,
    plans: Sequence[tuple[Path | None, Plan]],
    *,
    only: Sequence[str] = (),
    only_drift: bool = False,
    ignore_changes: bool = False,
) -> Outcome:
    """Writes nothing. Raises UsageError."""
    selectors = tuple(map(parse_selector, only))
    require_matches(selectors, [plan for _, plan in plans])
    plans = [(root, with_named_keys(plan, selectors)) for root, plan in plans]
    # The rules know of changes that the code brings about as it stands.
    known = run(paths, settings, plans=plans, accept=()).planned if only_drift else ()
    origins = {subject(each.plan, each.address, each.path): each.origin for each in known}
    adoption = Adoption(selectors, ignore_changes, origins if only_drift else None)
    outcome = run(paths, settings, plans=plans, transforms=[adoption])
    if only_drift:
        judged = (
            replace(each, origin=origins.get(subject(each.plan, each.address, each.path), each.origin))
            for each in outcome.planned
        )
        outcome = replace(outcome, planned=tuple(judged))
    findings = {finding.subject: finding for finding in outcome.findings}
    planned = (
        replace(change, note=_note(change, findings.get(subject(change.plan, change.address, change.path))))
        for change in _selected(outcome.planned, selectors, plans)
    )
    return replace(outcome, planned=tuple(planned))


def _selected(
    changes: Sequence[PlannedChange], selectors: Sequence[Selector], plans: Sequence[tuple[Path | None, Plan]]
) -> list[PlannedChange]:
    addresses = {str(each.address): each.address for _, plan in plans for each in plan.resources}
    return [
        replace(change, selected=is_selected(selectors, addresses[change.address], change.path))
        for change in changes
    ]


def _note(change: PlannedChange, finding: ReportedFinding | None) -> str:
    if not change.asked or not change.selected or change.incidental:
        return ""
    if finding and finding.fix:
        is_plain = finding.fix.safety is Safety.SAFE and finding.fix.effect == STATED
        return "" if is_plain else finding.fix.effect
    if finding:
        return "" if change.causes else finding.message.partition("Not fixed, because ")[2].removesuffix(".")
    if not change.path:
        return change.note or _WHOLE.get(change.action, "the plan shows no value that could be adopted")
    if not change.located:
        return "it is not in the code that was read, or lies in a module whose inputs are not known"
    return "" if change.settled else "its block is outside PATH, excluded, or silenced by a comment"
