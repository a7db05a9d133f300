"""Which project each plan came from, and what it shows of the providers' releases.

Within a project, Evidence picks the root configurations.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from codemod.engine.job import Job, Task
from codemod.engine.results import ReportedError
from codemod.plan import Plan
from codemod.rules.evidence import Evidence, Fit, fits_of
from codemod.terraform import EvaluationLimit, Knowledge, Project, Versions, Workspace

_MOST_NAMED = 4


@dataclass(eq=False, repr=False, slots=True)
class _Contest:
    """The projects that fit one plan best so far, by position, with their fitting roots."""

    fit: Fit | None = None
    leaders: dict[int, list[Path]] = field(default_factory=dict)

    def enter(self, position: int, fits: dict[Path, Fit]) -> None:
        best = max(fits.values(), default=None)
        if best is None or (self.fit is not None and best < self.fit):
            return
        if best != self.fit:
            self.fit, self.leaders = best, {}
        self.leaders[position] = [root for root, fit in fits.items() if fit == best]


def bind_plans(job: Job, projects: Sequence[Project]) -> tuple[list[Task], list[ReportedError]]:
    """Live values from one root are no evidence for its look-alike, so a tie between roots is an error."""
    if not job.plans:
        return [Task(project) for project in projects], []
    contests = [_Contest() for _ in job.plans]
    for position, project in enumerate(projects):
        workspace = Workspace(
            project, job.registry.knowledge, provider_versions=job.settings.provider_versions
        )
        for contest, (root, plan) in zip(contests, job.plans, strict=True):
            contest.enter(position, _fits(workspace, root, plan))
    won: dict[int, list[int]] = {}
    errors = []
    for number, (contest, (root, plan)) in enumerate(zip(contests, job.plans, strict=True)):
        if problem := _problem(contest, root, job):
            errors.append(ReportedError(f"The plan {plan.name} {problem}"))
        elif len(contest.leaders) == 1:
            won.setdefault(next(iter(contest.leaders)), []).append(number)
    tasks = [Task(project, tuple(won.get(position, ()))) for position, project in enumerate(projects)]
    return tasks, errors if projects else []


def _fits(workspace: Workspace, root: Path | None, plan: Plan) -> dict[Path, Fit]:
    try:
        fits = fits_of(workspace, root, plan)
    except EvaluationLimit:  # The rules meet the limit again, and report it.
        return {}
    return {scope.config.home: fit for scope, fit in sorted(fits.items(), key=lambda item: item[1])}


def _problem(contest: _Contest, root: Path | None, job: Job) -> str | None:
    if contest.fit is None and root:
        return f"does not match {job.name(root)}: no root module there has the resources that it names."
    if contest.fit is None:
        return "matches no root module under PATH: none has the resources that it names."
    # A plan that changes nothing in the code fits everywhere, and is evidence of nothing.
    roots = [job.name(each) for roots in contest.leaders.values() for each in roots]
    if len(roots) == 1 or not contest.fit.found:
        return None
    named = ", ".join(roots[:_MOST_NAMED]) + ", ..." * (len(roots) > _MOST_NAMED)
    return f"fits several root modules equally well ({named}). Name one with --plan ROOT=FILE."


def narrow_releases(workspace: Workspace, evidence: Evidence) -> None:
    """Tell the workspace what the plans show of the providers of their roots."""
    for plan in evidence.plans:
        folders = {scope.config.home for scope in evidence.bound[plan.name]}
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
        if constraint := knowledge.availability.get(type_, {}).get(name):
            yield type_.partition("_")[0], constraint
