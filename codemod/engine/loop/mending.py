"""Applies fixes in passes until nothing is left, and starts again without any fix that fails a check."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from codemod.engine.loop.batch import Batch
from codemod.engine.loop.candidates import Candidate, Keys
from codemod.engine.loop.grouping import Footprint
from codemod.engine.loop.inspection import RULE_FAULT, Inspection
from codemod.engine.loop.job import Job, Task
from codemod.engine.loop.sources import Disk, Sources
from codemod.engine.loop.targets import target_path
from codemod.engine.results import FindingKey
from codemod.engine.safety.impact import breakage
from codemod.engine.safety.trial import Weight
from codemod.rules.finding import Safety
from codemod.terraform import Workspace
from codemod.terraform.analysis.comparison import Comparison

# How many passes may bring new fixes. Passes that only finish deferred ones end by themselves.
MAX_GENERATIONS = 10

Wanted = Callable[[Candidate], bool]
Faults = dict[FindingKey, str]


@dataclass(eq=False, slots=True)
class Attempt:
    last: Inspection
    # The fixes that are in the text, each as it stood when it was last wanted.
    applied: dict[FindingKey, Candidate] = field(default_factory=dict)
    links: dict[FindingKey, Footprint] = field(default_factory=dict)
    # Kept from pass to pass: a fix that had to wait still needs what another has done for it meanwhile.
    groundwork: dict[FindingKey, list[Path]] = field(default_factory=dict)


class Mender:
    def __init__(self, job: Job, task: Task) -> None:
        self.disk = Disk(task.project)
        self._inspect = partial(Inspection, job, task, keys=Keys())
        self.first = self._inspect(Sources(self.disk))
        # The fixes that failed a check, and why.
        self.dropped: Faults = {}

    def mend(self, wanted: Wanted) -> Attempt:
        while True:
            attempt = Attempt(self.first)
            faults = self._converge(attempt, wanted)
            if not faults:
                return attempt
            self.dropped |= faults

    def _converge(self, attempt: Attempt, wanted: Wanted) -> Faults:
        known: set[FindingKey] = set()
        generations = 0
        while due := self._due(attempt.last, wanted):
            fresh = due.keys() - known
            known |= fresh
            generations += bool(fresh)
            if generations > MAX_GENERATIONS:
                rules = {key.rule for key in fresh}
                return {key: "the rule keeps finding more to change" for key in known if key.rule in rules}
            if faults := self._pass(attempt, due):
                return faults
        return {}

    def _due(self, inspection: Inspection, wanted: Wanted) -> dict[FindingKey, Candidate]:
        return {
            key: candidate
            for key, candidate in inspection.candidates.items()
            if candidate.fix and key not in self.dropped and wanted(candidate)
        }

    def _pass(self, attempt: Attempt, due: dict[FindingKey, Candidate]) -> Faults:
        batch = Batch(self.disk, due.values())
        if faults := batch.faults():
            return {candidate.key: reason for candidate, reason in faults.items()}
        # Each fix passed its check alone. Those that fail only together are checked again in a later pass.
        while _fail_together(batch, attempt.last.workspace):
            batch = Batch(self.disk, batch.applied[: len(batch.applied) // 2])
        after = attempt.last = self._inspect(
            attempt.last.sources.with_documents(batch.documents), earlier=attempt.last
        )
        # A deferred fix whose finding is gone has been made by another.
        made = [*batch.applied, *(each for key, each in due.items() if key not in after.candidates)]
        real = self.disk.real
        for key, candidate in due.items():
            edits = candidate.fix.groundwork if candidate.fix else ()
            attempt.groundwork.setdefault(key, []).extend(real(target_path(edit)) for edit in edits)
        for candidate in made:
            attempt.applied[candidate.key] = candidate
            attempt.links[candidate.key] = Footprint(
                [*map(real, candidate.paths)], attempt.groundwork[candidate.key]
            )
        return _unfinished(attempt)


def _fail_together(batch: Batch, before: Workspace) -> bool:
    fixes = [candidate.fix for candidate in batch.applied if candidate.fix]
    if sum(not fix.only_ignores for fix in fixes) < 2:
        return False
    edited = {document.path: document for document in batch.documents}
    are_safe = all(fix.safety is Safety.SAFE for fix in fixes)
    errors = breakage(Comparison(before, before.with_files(edited), edited))
    return any(are_safe or error.weight is Weight.FATAL for error in errors)


def _unfinished(attempt: Attempt) -> Faults:
    """The applied fixes that the latest pass does not show to have worked."""
    faults = {}
    for key in attempt.applied:
        again = attempt.last.candidates.get(key)
        if again and again.fix:
            faults[key] = "the rule asks for a change again after it"
        elif failure := attempt.last.failures.get(key.rule):
            faults[key] = f"the result cannot be checked: {failure.removesuffix(RULE_FAULT).rstrip('. ')}"
    return faults
