"""What a rule is given."""

from collections.abc import Iterator, Mapping
from functools import cached_property

from codemod.rules.applied.history import History
from codemod.rules.applied.revisions import Revisions
from codemod.rules.definitions import Definitions
from codemod.rules.evidence import Evidence
from codemod.syntax import AttributePath
from codemod.terraform import Declaration, Instance, Resource, Workspace


class Context:
    def __init__(
        self,
        workspace: Workspace,
        evidence: Evidence,
        options: Mapping[str, str],
        selected_by_name: bool = False,
        history: History | None = None,
        unsafe_fixes: bool = False,
    ) -> None:
        self.workspace = workspace
        self.evidence = evidence
        self.options = options
        self.selected_by_name = selected_by_name
        self.history = history or History(workspace, Revisions(None))
        # The planned changes that the user has chosen to undo, whoever asked for them.
        self.chosen: set[tuple[Instance, AttributePath]] = set()
        # For a rule whose safe fix has an unsafe form that does more.
        self.unsafe_fixes = unsafe_fixes
        self.skipped: list[tuple[Declaration, str]] = []

    @cached_property
    def definitions(self) -> Definitions:
        return Definitions(self.workspace, self.evidence)

    def resources(self, *types: str, kind: str = "resource") -> Iterator[Resource]:
        """The blocks of these types, with their instances in the runs that are to be judged."""
        for type_ in types:
            for resource in self.workspace.resources(type_, kind):
                if judged := tuple(found for found in resource.instances if found.scope.config.selected):
                    yield Resource(resource.block, judged)

    def skip(self, block: Declaration, reason: str) -> None:
        """Say why a block is left as it is, for --verbose."""
        if not self.skipped or self.skipped[-1] != (block, reason):
            self.skipped.append((block, reason))
