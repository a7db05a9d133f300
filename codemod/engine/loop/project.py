"""From one project to its outcome."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from codemod.edit import Replacement
from codemod.engine.loop.batch import Batch
from codemod.engine.loop.candidates import Candidate
from codemod.engine.loop.describe import Describer, read_error
from codemod.engine.loop.grouping import group_changes
from codemod.engine.loop.inspection import RULE_FAULT, Inspection
from codemod.engine.loop.job import Job, Task
from codemod.engine.loop.mending import Attempt, Mender
from codemod.engine.results import Counts, FileChange, FindingKey, Outcome, PlannedChange, ReportedError
from codemod.errors import describe_exception, is_out_of_memory
from codemod.rules.finding import Safety
from codemod.terraform import EvaluationLimit, Project


def judge(job: Job, task: Task) -> Outcome:
    """Any fault but a lack of memory is an error in the outcome, and leaves the other projects alone."""
    try:
        return _Judge(job, task).outcome()
    except EvaluationLimit as limit:
        return failed(task.project, f"{limit}.")
    except Exception as error:
        if is_out_of_memory(error):
            raise
        return failed(task.project, f"Internal error: {describe_exception(error)}.")


def failed(project: Project, cause: str) -> Outcome:
    message = f"{cause} Nothing was changed here, or in the modules that go with it."
    return Outcome(errors=(ReportedError(message, _home(project)),))


def _home(project: Project) -> Path:
    return min(project.in_scope).parent


class _Judge:
    def __init__(self, job: Job, task: Task) -> None:
        self._job = job
        self._project = task.project
        self._mender = Mender(job, task)
        self._first = self._mender.first
        self._describer = Describer(self._first)
        # What the user has answered, by finding and by edit: the same edit is asked about once.
        self._answers: dict[FindingKey | frozenset[tuple[Path, Replacement]], bool] = {}

    def outcome(self) -> Outcome:
        attempt = self._mender.mend(self._wanted)
        findings, errors = [], []
        for candidate in self._reported(attempt):
            finding = self._describer.finding(candidate, applied=candidate.key in attempt.applied)
            if fault := self._fault(candidate):
                fault = self._describer.quoting.message(fault)
                message = (
                    f'The fix of rule "{finding.rule}" for {finding.address} was dropped, because {fault}.'
                )
                errors.append(
                    ReportedError(f"{message} {RULE_FAULT}", finding.path, finding.line, finding.column)
                )
            if fault and finding.fix:
                finding = replace(finding, fix=None, message=f"{finding.message} Not fixed, because {fault}.")
            findings.append(finding)
        unread = [*self._unread(self._first), *self._unread(attempt.last)]
        return Outcome(
            findings=tuple(findings),
            errors=(*errors, *self._failures(attempt), *(error for error in unread if self._is_ours(error))),
            groups=tuple(group_changes(dict(self._changes(attempt)), attempt.links)),
            counts=Counts(suppressed=self._first.suppressed),
            skipped=tuple(self._describer.skipped()),
            notes=(
                *self._first.screen.notes(),
                *self._unread_history(),
                *(self._note(each) for each in unread if not self._is_ours(each)),
            ),
            planned=self._planned(attempt),
            plan_roots={
                name: tuple(sorted({scope.config.root for scope in scopes}))
                for name, scopes in self._first.evidence.bound.items()
            },
        )

    def _planned(self, attempt: Attempt) -> tuple[PlannedChange, ...]:
        if not self._first.evidence.plans:
            return ()
        from codemod.engine.plans.planned import planned_changes

        first = self._first
        fixes = (candidate.fix for candidate in first.candidates.values() if candidate.fix)
        expected = {place for fix in fixes if fix.expected for place in fix.resolves}
        return tuple(planned_changes(first.evidence, attempt.last.workspace, first.history, expected))

    def _unread_history(self) -> Iterator[str]:
        history = self._first.history
        if history.failure:
            yield f"{history.revision} cannot be read, so no edit since then is seen: {history.failure}."

    def _admits(self, safety: Safety) -> bool:
        return safety is Safety.SAFE or self._job.settings.unsafe_fixes

    def _wanted(self, candidate: Candidate) -> bool:
        accept = self._job.accept
        if not candidate.fix or not self._admits(candidate.fix.safety):
            return False
        if not callable(accept):
            return accept is None or candidate.key in accept
        if candidate.key not in self._answers:
            real = self._mender.disk.real
            edit = frozenset(
                (real(path), part) for path, parts in candidate.preview.items() for part in parts
            )
            if edit not in self._answers:
                changes = Batch(self._mender.disk, [candidate]).changes
                preview = [FileChange(real(path), before, after) for path, before, after in changes]
                self._answers[edit] = accept(self._describer.finding(candidate, applied=True), preview)
            self._answers[candidate.key] = self._answers[edit]
        return self._answers[candidate.key]

    def _reported(self, attempt: Attempt) -> Iterator[Candidate]:
        """The first pass's findings, and those that the fixes brought to light."""
        earliest = attempt.last.candidates | attempt.applied | self._first.candidates
        for key, candidate in earliest.items():
            later = attempt.last.candidates.get(key)
            # A fix that had to wait may no longer be on offer.
            is_outdated = later and key not in attempt.applied and later.identity != candidate.identity
            yield later if later and is_outdated else candidate

    def _fault(self, candidate: Candidate) -> str | None:
        if candidate.impossible and self._admits(candidate.impossible.safety):
            return candidate.impossible.reason
        return self._mender.dropped.get(candidate.key)

    def _changes(self, attempt: Attempt) -> Iterator[tuple[Path, FileChange]]:
        disk = self._mender.disk
        for path, document in attempt.last.sources.edited.items():
            before = disk.read(path).data if disk.names(path) else None
            if before != document.data:
                yield disk.real(path), FileChange(disk.real(path), before, document.data)

    def _failures(self, attempt: Attempt) -> Iterator[ReportedError]:
        for failure in {**attempt.last.failures, **self._first.failures}.values():
            yield ReportedError(self._describer.quoting.message(failure), _home(self._project))

    def _unread(self, inspection: Inspection) -> Iterator[ReportedError]:
        for path, error in inspection.workspace.errors.items():
            yield replace(read_error(path, error, self._describer.quoting), path=self._mender.disk.real(path))

    def _is_ours(self, error: ReportedError) -> bool:
        """A broken module that the user left out of the run must not fail it."""
        assert error.path
        if error.path in self._project.editable:
            return True
        names = self._mender.disk.names(error.path) or [error.path]
        return any(name.parent in self._first.screen.open_folders for name in names)

    def _note(self, error: ReportedError) -> str:
        assert error.path
        place = self._job.name(error.path) + (f":{error.line}:{error.column}" if error.line else "")
        return (
            f"{place}: {error.message.rstrip('.')}. It is outside this run, and its values count as unknown."
        )
