"""Applies as many fixes as fit together to one version of the text.

The draft checks each edit: it parses, loses no comment, and changes nothing but its target. Here each
file is checked once more, whole.
"""

from collections.abc import Iterable, Sequence
from pathlib import Path

from codemod.edit import Draft, EditError
from codemod.engine.loop.candidates import Candidate
from codemod.engine.loop.sources import Disk
from codemod.syntax import Document, ParseError


class Batch:
    """A fix that finds another in its way is left for the next pass. The first always fits."""

    def __init__(self, disk: Disk, candidates: Iterable[Candidate]) -> None:
        self.applied: list[Candidate] = []
        self._disk = disk
        self._draft = Draft()
        # A shared file is edited under one of its names only.
        self._names: dict[Path, Path] = {}
        for candidate in candidates:
            self._add(candidate)
        self.changes = self._draft.changes()
        self.documents = [Document(change.path, change.after) for change in self.changes]

    def faults(self) -> dict[Candidate, str]:
        """The fixes that spoil a file, and how."""
        faults: dict[Candidate, str] = {}
        for document in self.documents:
            try:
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
            self._draft.apply(candidate.fix.edits)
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
        faults = {each: why for half in halves for each, why in Batch(self._disk, half).faults().items()}
        # If both halves are sound, they fail only together.
        return faults or {suspects[-1]: problem}
