"""Which release of a provider a plan was made with."""

from collections.abc import Iterator

from codemod.plan import Plan
from codemod.rules.evidence import Evidence
from codemod.terraform import Knowledge, Versions, Workspace


def narrow_releases(workspace: Workspace, evidence: Evidence) -> None:
    """Tell the workspace what the plans show of the providers of their runs."""
    for plan in evidence.plans:
        folders = {scope.config.unit or scope.config.root for scope in evidence.bound[plan.name]}
        # A plan that fits several roots may be from any of them.
        if len(folders) == 1:
            [folder] = folders
            for provider, constraint in _shown(plan, workspace.knowledge):
                workspace.requirements.note_planned(folder, provider, Versions.parse(constraint))


def _shown(plan: Plan, knowledge: Knowledge) -> Iterator[tuple[str, str]]:
    attributes: set[tuple[str, str]] = set()
    for resource in plan.resources:
        if resource.address.mode == "resource":
            names = (*resource.live, *(str(change.path[0]) for change in resource.changes))
            attributes.update((resource.address.type, name) for name in names)
    for type_, name in sorted(attributes):
        if constraint := knowledge.spellings.get(type_, {}).get(name):
            yield type_.partition("_")[0], constraint
