"""What a rule is given."""

from collections.abc import Iterator, Mapping
from functools import cached_property

from codemod.rules.applied.history import AppliedHistory
from codemod.rules.applied.revisions import Revisions
from codemod.rules.causes import Diagnoses
from codemod.rules.definitions import Definitions
from codemod.rules.evidence import Evidence
from codemod.rules.repository import Repositories
from codemod.syntax import AttributePath, Node, Site, parse_path
from codemod.terraform import Declaration, Instance, Resource, Workspace
from codemod.terraform.analysis.attribute_references import ReferenceIndex, References


class Context:
    """What a rule is given: one project, with its plans and its applied revision."""

    workspace: Workspace
    evidence: Evidence
    # The rule's settings, from `[rules.NAME]` or else their defaults.
    options: Mapping[str, str]

    def __init__(
        self,
        workspace: Workspace,
        evidence: Evidence,
        options: Mapping[str, str],
        selected_by_name: bool = False,
        history: AppliedHistory | None = None,
        unsafe_fixes: bool = False,
    ) -> None:
        self.workspace = workspace
        self.evidence = evidence
        self.options = options
        self.selected_by_name = selected_by_name
        self.history = history or AppliedHistory(workspace, Revisions(None))
        # The planned changes that the user has chosen to undo, whoever asked for them.
        self.chosen: set[tuple[Instance, AttributePath]] = set()
        # The cause of each planned change.
        self.diagnoses = Diagnoses()
        # For a rule whose safe fix has an unsafe form that does more.
        self.unsafe_fixes = unsafe_fixes
        # The engine gives all projects of a run the same.
        self.repositories = Repositories(workspace.knowledge, workspace.project.boundary)
        self.skipped: list[tuple[Declaration, str]] = []
        self._indexes: dict[tuple[str, str, AttributePath], ReferenceIndex] = {}
        # For the engine, which has to tell what a renamed reference stands for.
        self._answers: dict[Site[Node], dict[References, None]] = {}

    @cached_property
    def definitions(self) -> Definitions:
        """Edits values where they are defined."""
        return Definitions(self.workspace, self.evidence)

    def resources(self, *types: str, kind: str = "resource") -> Iterator[Resource]:
        """The blocks of these types, with their instances in the selected root configurations."""
        for type_ in types:
            for resource in self.workspace.resources(type_, kind):
                if judged := tuple(found for found in resource.instances if found.scope.config.selected):
                    yield Resource(resource.block, judged)

    def blocks(self, *types: str, kind: str = "resource") -> Iterator[Declaration]:
        """The blocks of these types in the user's files, whether or not they have an instance."""
        for type_ in types:
            for module in self.workspace.mentioning(type_):
                yield from module.of_type(kind, type_)

    def references(self, block: Declaration, path: str | AttributePath) -> References:
        """Where the files name an attribute of a block, such as `"sku"` or `"os_disk[0].caching"`."""
        steps = parse_path(path) if isinstance(path, str) else path
        key = (block.kind, block.type, steps)
        if key not in self._indexes:
            self._indexes[key] = ReferenceIndex(
                self.workspace, self.blocks(block.type, kind=block.kind), steps
            )
        references = self._indexes[key].of(block)
        for site in references.found:
            self._answers.setdefault(site, {})[references] = None
        return references

    def references_holding(self, site: Site[Node]) -> list[References]:
        """The earlier results of `references` that have found a site."""
        return list(self._answers.get(site, ()))

    def skip(self, block: Declaration, reason: str) -> None:
        """Say why a block is left as it is, for --verbose."""
        if not self.skipped or self.skipped[-1] != (block, reason):
            self.skipped.append((block, reason))
