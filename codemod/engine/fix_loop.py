"""Applies fixes in passes until nothing is left, and starts again without any fix that fails a check.

`codemod.edit` checks each edit: it parses, loses no comment, and changes nothing but its target. A batch
checks each file once more, whole.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from codemod.edit import EditError, FileChange, Transaction
from codemod.engine.candidates import Candidate, target_path
from codemod.engine.check_pass import RULE_FAULT, CheckPass
from codemod.engine.results import FindingKey
from codemod.engine.safety.impact import breakage
from codemod.engine.safety.trial import Weight
from codemod.engine.sources import Disk
from codemod.engine.write_groups import Footprint
from codemod.rules.finding import Safety
from codemod.syntax import Document, ParseError
from codemod.syntax.data_values import read_data
from codemod.terraform import Workspace
from codemod.terraform.analysis.comparison import Comparison
from codemod.terraform.config.data_files import LANGUAGES

# How many passes may bring new fixes. Passes that only finish deferred ones end by themselves.
MAX_GENERATIONS = 10

IsWanted = Callable[[Candidate], bool]
Faults = dict[FindingKey, str]


class Batch:
    """A fix that finds another in its way is left for the next pass. The first always fits."""

    def __init__(self, disk: Disk) -> None:
        self.applied: list[Candidate] = []
        self._disk = disk
        self._transaction = Transaction()
        # A shared file is edited under one of its names only.
        self._names: dict[Path, Path] = {}
        self.changes: Sequence[FileChange] = ()
        self.documents: Sequence[Document] = ()

    @classmethod
    def of(cls, disk: Disk, candidates: Iterable[Candidate]) -> "Batch":
        batch = cls(disk)
        for candidate in candidates:
            batch._add(candidate)
        batch.changes = batch._transaction.changes()
        batch.documents = [Document(change.path, change.after) for change in batch.changes]
        return batch

    def faults(self) -> dict[Candidate, str]:
        """The fixes that spoil a file, and how."""
        faults: dict[Candidate, str] = {}
        for document in self.documents:
            try:
                if self._disk.project.is_data(document.path):
                    read_data(document.text, LANGUAGES[document.path.suffix])
                else:
                    document.check()
            except ParseError as error:
                suspects = [each for each in self.applied if document.path in each.paths]
                faults |= self._blame(suspects, f"the result does not parse: {error.cause.rstrip('.')}")
        return faults

    def _add(self, candidate: Candidate) -> None:
        assert candidate.fix
        names = {self._disk.real(path): path for path in reversed(candidate.paths)}
        if any(self._names.get(real, name) != name for real, name in names.items()):
            return
        try:
            self._transaction.apply(candidate.fix.edits, candidate.preview_result)
        except EditError:
            # It succeeded on its own, so another fix is in its way.
            if self.applied:
                return
            raise
        self._names |= names
        self.applied.append(candidate)

    def _blame(self, suspects: Sequence[Candidate], problem: str) -> dict[Candidate, str]:
        middle = len(suspects) // 2
        halves = (suspects[:middle], suspects[middle:]) if middle else ()
        faults = {each: why for half in halves for each, why in Batch.of(self._disk, half).faults().items()}
        # If both halves are sound, they fail only together.
        return faults or {suspects[-1]: problem}


@dataclass(eq=False, repr=False, slots=True)
class LoopResult:
    last: CheckPass
    # The fixes that are in the text, each as it stood when it was last wanted.
    applied: dict[FindingKey, Candidate] = field(default_factory=dict)
    links: dict[FindingKey, Footprint] = field(default_factory=dict)
    # Kept from pass to pass: a fix that had to wait still needs what another has done for it meanwhile.
    groundwork: dict[FindingKey, list[Path]] = field(default_factory=dict)


class FixLoop:
    def __init__(self, first: CheckPass) -> None:
        self.first = first
        self.disk = first.sources.disk
        # The fixes that failed a check, and why.
        self.dropped: Faults = {}

    def run(self, wanted: IsWanted) -> LoopResult:
        while True:
            result = LoopResult(self.first)
            faults = self._converge(result, wanted)
            if not faults:
                return result
            self.dropped |= faults

    def _converge(self, result: LoopResult, wanted: IsWanted) -> Faults:
        known: set[FindingKey] = set()
        generations = 0
        while due := self._due(result.last, wanted):
            fresh = due.keys() - known
            known |= fresh
            generations += bool(fresh)
            if generations > MAX_GENERATIONS:
                rules = {key.rule for key in fresh}
                return {key: "the rule keeps finding more to change" for key in known if key.rule in rules}
            if faults := self._apply(result, due):
                return faults
        return {}

    def _due(self, check_pass: CheckPass, wanted: IsWanted) -> dict[FindingKey, Candidate]:
        return {
            key: candidate
            for key, candidate in check_pass.candidates.items()
            if candidate.fix and key not in self.dropped and wanted(candidate)
        }

    def _apply(self, result: LoopResult, due: dict[FindingKey, Candidate]) -> Faults:
        batch = Batch.of(self.disk, due.values())
        if faults := batch.faults():
            return {candidate.key: reason for candidate, reason in faults.items()}
        # Each fix passed its check alone. Those that fail only together are checked again in a later pass.
        while _fail_together(batch, result.last.workspace):
            batch = Batch.of(self.disk, batch.applied[: len(batch.applied) // 2])
        after = result.last = result.last.next_pass(batch.documents)
        # A deferred fix whose finding is gone has been made by another.
        made = [*batch.applied, *(each for key, each in due.items() if key not in after.candidates)]
        real = self.disk.real
        for key, candidate in due.items():
            edits = candidate.fix.groundwork if candidate.fix else ()
            result.groundwork.setdefault(key, []).extend(real(target_path(edit)) for edit in edits)
        for candidate in made:
            result.applied[candidate.key] = candidate
            result.links[candidate.key] = Footprint(
                [*map(real, candidate.paths)], result.groundwork[candidate.key]
            )
        return _unfinished(result)


def _fail_together(batch: Batch, before: Workspace) -> bool:
    fixes = [candidate.fix for candidate in batch.applied if candidate.fix]
    if sum(not fix.only_ignores for fix in fixes) < 2:
        return False
    edited = {document.path: document for document in batch.documents}
    are_safe = all(fix.safety is Safety.SAFE for fix in fixes)
    errors = breakage(Comparison(before, before.with_files(edited), edited))
    return any(are_safe or error.weight is Weight.FATAL for error in errors)


def _unfinished(result: LoopResult) -> Faults:
    """The applied fixes that the latest pass does not show to have worked."""
    faults = {}
    for key in result.applied:
        again = result.last.candidates.get(key)
        if again and again.fix:
            faults[key] = "the rule still finds the problem after the edit"
        elif failure := result.last.failures.get(key.rule):
            faults[key] = f"the result cannot be checked: {failure.removesuffix(RULE_FAULT).rstrip('. ')}"
    return faults
