"""The steps that prove a scenario, and the loop that takes many scenarios through them together."""

import difflib
import uuid

from tests.lab.azure.identity import SUBSCRIPTION
from tests.lab.harness.batch import Job, run_jobs
from tests.lab.harness.mend import default_runs, mend
from tests.lab.harness.plans import asked_for, destructive, differences, lost, new_harm, replanned, summarize


def prove_all(lab, scenarios):
    """For each scenario's name, the exception that ended its proof, or None if it holds."""
    proofs = {scenario.name: _Proof(lab, scenario).steps() for scenario in scenarios}
    answers = dict.fromkeys(proofs)
    verdicts = {}
    while answers:
        wanted = {}
        for name, answer in answers.items():
            try:
                wanted[name] = proofs[name].send(answer)
            except StopIteration:
                verdicts[name] = None
            except Exception as failure:
                verdicts[name] = failure
        results = iter(run_jobs(lab, [job for jobs in wanted.values() for job in jobs]))
        answers = {name: [next(results) for _ in jobs] for name, jobs in wanted.items()}
    return verdicts


def group_files(group):
    """Each scenario has a resource group of its own, so that all can share one fake."""
    group_id = f"/subscriptions/{SUBSCRIPTION}/resourceGroups/{group}"
    return group_id, {
        "lab.tf": f'locals {{\n  group    = "{group}"\n  group_id = "{group_id}"\n}}\n'.encode()
    }


class _Proof:
    """`steps` yields the jobs that it needs next, and is sent their results.

    It yields an empty list to stay in step with the others, which keeps the batches few.
    """

    def __init__(self, lab, scenario):
        self.lab = lab
        self.scenario = scenario
        self.group_id, group = group_files(f"lab-{uuid.uuid4().hex[:8]}")
        self.files = scenario.files(lab.version) | group
        self.state = []

    def steps(self):
        scenario = self.scenario
        self._azure_does(scenario.given)
        self.state = yield from self._apply("the first apply", self.files)
        yield from self._does_no_harm() if scenario.harmless or scenario.pending else self._converges()

    def _does_no_harm(self):
        scenario, applied = self.scenario, self.files
        self._azure_does(scenario.azure)
        self.files = applied | scenario.edited_files(self.lab.version)
        unedited, start = yield from self._plan(applied, self.files)
        self._expect("the plan before tfmend runs", self.files, start, scenario.drift)
        # Where only the edit makes the plan pass, all of the plan is the author's.
        wishes = asked_for(unedited.plan, start.plan)
        self._require(wishes or not scenario.pending, "the pending edit", self.files, "it plans nothing")

        runs = default_runs(self.lab, scenario, applied, self.files, start.plan)
        ways = {}
        for how, files in runs.items():
            if files != self.files and files not in ways.values():
                ways[f"the default run {how}"] = files
        results = yield from self._plan(*ways.values())
        for (step, files), result in zip(ways.items(), results, strict=True):
            self._require(not result.error, step, files, result.error)
            harm, gone = new_harm(start.plan, result.plan), lost(wishes, result.plan)
            self._require(not harm, step, files, f"it plans {harm}\n{differences(result.plan)}")
            self._require(not gone, step, files, f"the plan no longer has the author's {gone}")
            moved = replanned(start.plan, result.plan, scenario.spares)
            self._require(not moved, step, files, f"it changes {moved}\n{differences(result.plan)}")
        for step, files in ways.items() if scenario.applies else ():
            drifted = self.lab.azure.store.snapshot(self.group_id)
            yield from self._apply(f"the apply after {step}", files)
            self.lab.azure.store.restore(drifted)

    def _converges(self):
        scenario = self.scenario
        blind = self._mend("without a plan", scenario.without_plan, None)

        yield from self._check_before_drift(blind if scenario.without_plan.tier == "safe" else self.files)
        self._azure_does(scenario.azure)

        drift, after_blind = yield from self._plan(self.files, blind)
        self._expect("the drift", self.files, drift, scenario.drift)
        self._expect_fixed("without a plan", blind, after_blind, scenario.without_plan)

        informed = self._mend("with the plan", scenario.with_plan, drift.plan)
        results = yield [] if informed == blind else [self._job("plan", informed, self.state)]
        self._expect_fixed("with the plan", informed, (results or [after_blind])[0], scenario.with_plan)

        yield from self._settle(blind, scenario.without_plan)
        if informed != blind:
            yield from self._settle(informed, scenario.with_plan)

    def _check_before_drift(self, safely_fixed):
        untouched, fixed = yield from self._plan(self.files, safely_fixed)
        lines = self.scenario.drift_at_first if self.scenario.azure else self.scenario.drift
        self._expect("the plan after the first apply", self.files, untouched, lines)
        if safely_fixed != self.files:
            harm = fixed.error or destructive(summarize(fixed.plan))
            self._require(not harm, "the safe fix before Azure's change", safely_fixed, f"it plans {harm}")

    def _plan(self, *trees):
        distinct = [files for number, files in enumerate(trees) if files not in trees[:number]]
        results = yield [self._job("plan", files, self.state) for files in distinct]
        return [results[distinct.index(files)] for files in trees]

    def _apply(self, step, files):
        (result,) = yield [self._job("apply", files, self.state)]
        self._require(not result.error, step, files, result.error)
        return result.state

    def _settle(self, files, expected):
        if not (expected.leaves and expected.settles):
            return
        store = self.lab.azure.store
        drifted = store.snapshot(self.group_id)
        state = yield from self._apply("the apply after the fix", files)
        (result,) = yield [self._job("plan", files, state)]
        self._expect("the plan after the fix was applied", files, result, [])
        store.restore(drifted)

    def _job(self, command, files, state):
        return Job(command, files, state, alone=self.scenario.alone)

    def _azure_does(self, edits):
        for edit in edits:
            edit(self.lab.azure.store, self.group_id)

    def _mend(self, how, expected, plan):
        mended = mend(self.lab, self.scenario, self.files, plan)
        step, said = f"tfmend {how}", mended.output
        self._require(mended.tier == expected.tier, step, mended.files, f"the tier is {mended.tier}\n{said}")
        explained = not expected.effect or any(expected.effect in effect for effect in mended.effects)
        self._require(explained, step, mended.files, f"no effect says {expected.effect!r}: {mended.effects}")
        return mended.files

    def _expect_fixed(self, how, files, result, expected):
        lines = expected.leaves if expected.tier else self.scenario.drift
        self._expect(f"the plan after the fix {how}", files, result, lines)

    def _expect(self, step, files, result, lines):
        self._require(not result.error, step, files, result.error)
        if lines is None:
            return
        actual = summarize(result.plan)
        detail = f"expected {sorted(lines) or 'no changes'}\nbut got {actual or 'no changes'}"
        self._require(actual == sorted(lines), step, files, f"{detail}\n{differences(result.plan)}")

    def _require(self, holds, step, files, detail):
        if not holds:
            missed = {
                f"{method} {path.removeprefix(self.group_id)}"
                for method, path, status in self.lab.azure.log
                if status == 404 and path.startswith(self.group_id) and not self.lab.azure.store.get(path)
            }
            notes = [
                f"{step}: {detail}",
                self._patch(files),
                *(f"not in the fake: {m}" for m in sorted(missed)),
            ]
            raise AssertionError("\n".join(filter(None, notes)))

    def _patch(self, files):
        def lines(tree, name):
            return tree.get(name, b"").decode().splitlines(keepends=True)

        diffs = (difflib.unified_diff(lines(self.files, n), lines(files, n), n, n) for n in sorted(files))
        return "".join(line for diff in diffs for line in diff)
