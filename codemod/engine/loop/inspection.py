"""One pass: every rule over one version of a project's text."""

from collections.abc import Iterable
from dataclasses import replace

from codemod.edit import Draft, Edit, EditError
from codemod.engine.finding import Finding, Fix, Safety
from codemod.engine.kit.context import Context
from codemod.engine.kit.guard import guard
from codemod.engine.loop.candidates import Candidate, Impossible, Keys, merge_repeats
from codemod.engine.loop.job import Job, Task
from codemod.engine.loop.screening import Screen
from codemod.engine.loop.sharing import settle_shared
from codemod.engine.loop.sources import Sources
from codemod.engine.loop.targets import target_document
from codemod.engine.plans.evidence import Evidence
from codemod.engine.plans.releases import narrow_releases
from codemod.engine.registry import Rule, describe_exception
from codemod.engine.results import FindingKey
from codemod.engine.safety.review import objections_to
from codemod.syntax import ParseError
from codemod.terraform import Declaration, EvaluationLimit, Step, Workspace

RULE_FAULT = "This is a fault in the rule."


class Inspection:
    def __init__(
        self, job: Job, task: Task, sources: Sources, keys: Keys, earlier: "Inspection | None" = None
    ) -> None:
        """What an earlier pass worked out is used again for the files that are the same."""
        self.sources = sources
        self.workspace: Workspace = (
            earlier.workspace.with_files(sources.changed_since(earlier.sources), sources.project)
            if earlier
            else Workspace(
                sources.project, job.registry.knowledge, sources.disk.read, job.settings.provider_versions
            )
        )
        # The account of a plan evaluates the first pass again.
        if earlier and not task.plans:
            self.workspace.take_over_runs(earlier.workspace)
        self._earlier = earlier.candidates if earlier else {}
        self.evidence = Evidence(self.workspace, [job.plans[position] for position in task.plans])
        narrow_releases(self.workspace, self.evidence)
        self.screen = Screen(job, sources, self.workspace)
        # Why a rule could not judge the project, by the rule's name.
        self.failures: dict[str, str] = {}
        self.skipped: list[tuple[Rule, Declaration, str]] = []
        self.suppressed = 0
        mentioned = sources.keywords(job.keywords)
        rules = job.applying(mentioned, has_plan=bool(task.plans))
        found = [candidate for rule in rules for candidate in self._run(rule)]
        if not earlier:
            self._check_encodings()
        self.candidates: dict[FindingKey, Candidate] = keys.assign(settle_shared(found, sources.disk, job))

    def _check_encodings(self) -> None:
        """In UTF-16 no word is found, so no rule would read the module and have it reported."""
        for module in self.workspace.modules():
            if any(0 in document.data[:4] for document in module.documents):
                module.check()

    def _run(self, rule: Rule) -> list[Candidate]:
        """A rule that raises is trusted with none of its findings here, and stops no other."""
        try:
            context = Context(self.workspace, self.evidence, rule.options, rule.selected_by_name)
            findings = merge_repeats(map(_checked, rule.transform.check(context) or ()))
            candidates = [self._candidate(rule, finding) for finding in self._screened(rule, findings)]
            for candidate in candidates:
                if candidate.fix:
                    candidate.heed(objections_to(context, candidate.finding, candidate.preview))
            self.skipped += [(rule, block, str(reason)) for block, reason in context.skipped]
        except EvaluationLimit as limit:
            self.failures[rule.name] = f"{limit}."
        except ParseError as error:
            if error.path is None:
                self.failures[rule.name] = _raised(rule, error)
            else:
                self.workspace.errors[error.path] = error
        except (Exception, SystemExit) as error:
            self.failures[rule.name] = _raised(rule, error)
        else:
            return candidates
        return []

    def _screened(self, rule: Rule, findings: Iterable[Finding]) -> Iterable[Finding]:
        for finding in filter(self.screen.reports, findings):
            if self.screen.silences(rule.name, finding):
                self.suppressed += 1
            elif finding.fix and finding.fix.pending:
                yield replace(finding, fix=guard(finding.fix, self.workspace))
            else:
                yield finding

    def _candidate(self, rule: Rule, finding: Finding) -> Candidate:
        path = self.sources.disk.real(finding.block.site.path)
        candidate = Candidate(
            rule, finding, FindingKey(rule.name, path, finding.block.address, finding.subject)
        )
        if finding.fix is None:
            return candidate
        if obstacle := self.screen.obstacle(rule.name, finding):
            candidate.withhold(obstacle)
            return candidate
        if (before := self._earlier.get(candidate.key)) and _same_edits(before.fix, finding.fix):
            candidate.preview = before.preview
            return candidate
        draft = Draft()
        try:
            draft.apply(finding.fix.edits)
        except EditError as error:
            reason = f"the edit cannot be made: {error.message.rstrip('.')}"
            candidate.impossible = Impossible(finding.fix.safety, reason)
            candidate.withhold(reason)
        else:
            candidate.preview = draft.replacements()
        return candidate


def _same_edits(before: Fix | None, now: Fix) -> bool:
    """Sites are equal in any version of a file, so the documents are compared too."""
    if before is None or before.edits != now.edits:
        return False
    return [*map(target_document, before.edits)] == [*map(target_document, now.edits)]


def _raised(rule: Rule, error: BaseException) -> str:
    return f'Rule "{rule.name}" raised {describe_exception(error)}. {RULE_FAULT}'


def _checked(finding: object) -> Finding:
    """Plug-ins need not be type-checked, and a wrong type must not surface far from the rule."""
    if not isinstance(finding, Finding) or not isinstance(finding.block, Declaration):
        raise TypeError("check() must yield Findings, each on a Declaration")
    if not isinstance(finding.message, str) or not isinstance(finding.subject, str):
        raise TypeError("a Finding's message and subject must be strings")
    if not all(isinstance(step, Step) for step in finding.chain):
        raise TypeError("a Finding's chain must hold Steps")
    if finding.fix is not None and not _is_fix(finding.fix):
        raise TypeError("a Fix needs at least one edit, a Safety and an effect")
    return finding


def _is_fix(fix: object) -> bool:
    if not (isinstance(fix, Fix) and isinstance(fix.safety, Safety) and isinstance(fix.effect, str)):
        return False
    return bool(fix.edits) and all(isinstance(edit, Edit) for edit in fix.edits)
