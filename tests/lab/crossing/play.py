"""Takes a batch of cases through apply, drift, tfmend and plan, with one OpenTofu command for each step."""

import difflib
import uuid
from dataclasses import dataclass, field

from tests.lab.crossing.cases import Case
from tests.lab.harness.batch import Job, run_jobs
from tests.lab.harness.mend import default_runs
from tests.lab.harness.plans import asked_for, lost, new_harm
from tests.lab.harness.proof import group_files
from tests.lab.harness.scenario import Scenario


@dataclass
class Verdict:
    case: Case
    # Why OpenTofu rejects the case itself, if it does.
    invalid: str = ""
    is_fixed: bool = False
    harms: list[str] = field(default_factory=list)


def play(lab, cases):
    verdicts = [Verdict(case) for case in cases]
    waiting = [(steps, next(steps)) for steps in (_steps(lab, verdict) for verdict in verdicts)]
    while waiting:
        results = iter(run_jobs(lab, [job for _, jobs in waiting for job in jobs]))
        asked = [(steps, steps.send([next(results) for _ in jobs])) for steps, jobs in waiting]
        waiting = [(steps, jobs) for steps, jobs in asked if jobs is not None]
    return verdicts


def _steps(lab, verdict):
    """Yields the jobs that it needs next and is sent their results. At its end it yields None."""
    case = verdict.case
    group_id, group = group_files(f"lab-{uuid.uuid4().hex[:8]}")
    applied, files = case.applied | group, case.files | group
    [first] = plans = yield [Job("apply", applied)]
    if not first.error:
        case.subject.azure(lab.azure.store, group_id)
        plans = yield [Job("plan", tree, first.state) for tree in _distinct([applied, files])]
    verdict.invalid = "".join(result.error for result in plans)
    if not verdict.invalid:
        start, wishes = plans[-1].plan, asked_for(plans[0].plan, plans[-1].plan)
        runs = _runs(lab, case, applied, files, start)
        trees = _distinct([tree for tree in runs.values() if tree != files])
        verdict.is_fixed = bool(trees)
        results = yield [Job("plan", tree, first.state) for tree in trees]
        for tree, result in zip(trees, results, strict=True):
            if harm := result.error or new_harm(start, result.plan) or lost(wishes, result.plan):
                ways = "; ".join(how for how in runs if runs[how] == tree)
                verdict.harms.append(
                    f"{case.name} ({case.subject.edit}), {ways}: {harm}\n{_patch(files, tree)}"
                )
    yield None


def _runs(lab, case, applied, files, plan):
    scenario = Scenario(name=case.name, rule=case.subject.rule, versions=(), config="", drift=())
    runs = default_runs(lab, scenario, applied, files, plan)
    if case.subject.rule == "adopt" and files != applied:
        # It is asked to take the live values, and only --applied can tell it of a committed edit.
        return {how: tree for how, tree in runs.items() if "without --applied" not in how}
    return runs


def _distinct(trees):
    return [tree for number, tree in enumerate(trees) if tree not in trees[:number]]


def _patch(before, after):
    def lines(tree, name):
        return tree.get(name, b"").decode().splitlines(keepends=True)

    diffs = (difflib.unified_diff(lines(before, n), lines(after, n), n, n, n=99) for n in sorted(after))
    return "".join(line for diff in diffs for line in diff)
