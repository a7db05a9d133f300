"""Runs the rules on a clone, and splits the fixes into proposals that each stand alone."""

import os
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from codemod.bot.errors import BotError
from codemod.bot.policy import GroupBy
from codemod.bot.proposal import Proposal, Scan
from codemod.bot.scan_inputs import ScanInputs
from codemod.bot.scan_settings import Location, ScanOptions, narrowed, operator_settings, plans_in
from codemod.engine import FindingKey, Harm, Outcome, ReportedError, ReportedFinding, RuleInfo, run
from codemod.errors import UsageError
from codemod.report import View
from codemod.verify import VerifyError, verify

Checks = tuple[tuple[str, str], ...]


def scan(options: ScanOptions, location: Location) -> Scan:
    try:
        return _Scanner(options, location).scan()
    except UsageError as error:
        raise BotError(_without_tree(str(error), location.tree)) from None


class _Scanner:
    def __init__(self, options: ScanOptions, location: Location) -> None:
        self._options = options
        self._tree = location.tree
        self._view = View(location.tree)
        self._operator = operator_settings(options, location)
        self._settings = narrowed(self._operator, location.tree)
        self._plans = plans_in(options, location)

    def scan(self) -> Scan:
        whole, whole_checks = self._run(None)
        unplanned = run([self._tree], self._settings) if whole.plan_roots else whole
        untold = replace(self._settings, applied=None, applied_commit=None)
        needs_rerun = self._settings.applied and whole.applied
        unapplied = run([self._tree], untold, plans=self._plans) if needs_rerun else whole
        inputs = ScanInputs(self._tree, self._operator, self._settings, whole, unplanned, unapplied)
        if not whole.counts.files and not any(error.path for error in whole.errors):
            # A tree without Terraform files gives one error, which says so. Any other leaves a doubt.
            return Scan(coverage=inputs.offered(), complete=len(whole.errors) == 1)
        groups: dict[str, list[ReportedFinding]] = {}
        for finding in sorted(whole.findings, key=lambda f: (not f.applied, list(Harm).index(f.harm))):
            groups.setdefault(self._group_of(finding), []).append(finding)
        proposals, errors = [], list(whole.errors)
        for name, findings in groups.items():
            keys = {finding.key for finding in findings if finding.applied}
            if not keys:
                continue
            part, checks = (
                (whole, whole_checks) if len(keys) == len(whole.applied) else self._part(whole, keys)
            )
            errors += part.errors
            if part.groups:
                proposals.append(self._proposal(name, findings, part, checks, inputs))
        return Scan(
            proposals=tuple(proposals),
            coverage=inputs.offered(),
            complete=not errors
            and not whole.coverage.has_failed_downloads
            and all(plan.complete for _, plan in self._plans),
            files=whole.counts.files,
            held_back=len(whole.findings) - len(whole.unfixable) - sum(len(p.fixed) for p in proposals),
            unfixable=len(whole.unfixable),
            errors=tuple(dict.fromkeys(map(self._describe, errors))),
            notes=tuple(_without_tree(note, self._tree) for note in whole.notes),
        )

    def _group_of(self, finding: ReportedFinding) -> str:
        if self._options.group_by is GroupBy.RULE:
            return finding.rule
        if self._options.group_by is GroupBy.REPO:
            return ""
        # A module that several roots share gets a request of its own.
        return self._view.path(finding.roots[0] if len(finding.roots) == 1 else finding.module)

    def _part(self, whole: Outcome, keys: set[FindingKey]) -> tuple[Outcome, Checks]:
        """The outcome of these fixes alone, since any request may be merged without the others."""
        groups = tuple(group for group in whole.groups if keys.intersection(group.keys))
        if not self._options.verify and all(keys.issuperset(group.keys) for group in groups):
            return replace(whole, groups=groups), ()
        return self._run(keys)

    def _run(self, accept: Collection[FindingKey] | None) -> tuple[Outcome, Checks]:
        if self._options.verify is None:
            return run([self._tree], self._settings, plans=self._plans, accept=accept), ()
        options = replace(self._options.verify, initialize=True)
        try:
            done = verify([self._tree], self._settings, options, plans=self._plans, accept=accept)
        except VerifyError as error:
            raise BotError(_without_tree(str(error), self._tree)) from None
        # Plans of the other roots were only evidence, and are no business of this request's reviewer.
        touched = {root for finding in done.outcome.applied for root in finding.roots}
        touched.update(change.path.parent for change in done.outcome.changes)
        checks = (check for check in done.checks if check.root in touched)
        return done.outcome, tuple(
            (f"{self._view.path(c.root)} {c.label}".strip(), c.summary) for c in checks
        )

    def _proposal(
        self,
        name: str,
        findings: Sequence[ReportedFinding],
        part: Outcome,
        checks: Checks,
        inputs: ScanInputs,
    ) -> Proposal:
        for change in part.changes:
            if not change.path.is_relative_to(self._tree):
                raise BotError(f"A fix would change {change.path.name}, which is outside the repository.")
        keys = {key for group in part.groups for key in group.keys}
        # The part's own findings, since a fix may differ when it stands alone.
        fixed = [finding for finding in part.applied if finding.key in keys]
        fixed.sort(key=lambda finding: (list(Harm).index(finding.harm), finding.rule))
        rules = {rule.name: self._unlinked(rule) for rule in part.rules}
        return Proposal(
            tree=self._tree,
            grouping=self._options.group_by,
            name=name,
            changes=part.changes,
            fixed=tuple(map(self._portable, fixed)),
            left=tuple(self._portable(finding) for finding in findings if finding.key not in keys),
            rules=tuple(rules[rule] for rule in dict.fromkeys(finding.rule for finding in fixed)),
            coverage=inputs.needed(fixed),
            checks=checks,
        )

    def _unlinked(self, rule: RuleInfo) -> RuleInfo:
        """A live link from the repository's own rule could lead anywhere, and refer to others' issues."""
        own = (table for table in self._settings.custom_rules if table not in self._operator.custom_rules)
        if not any(table["name"] == rule.name for table in own):
            return rule
        cause = f"{rule.doc.cause} See `{rule.doc.link}`." if rule.doc.link else rule.doc.cause
        return replace(rule, doc=replace(rule.doc, cause=cause, link=""))

    def _portable(self, finding: ReportedFinding) -> ReportedFinding:
        """The clone's path differs on every run, and must not make the body differ."""
        fix = finding.fix and replace(finding.fix, effect=_without_tree(finding.fix.effect, self._tree))
        return replace(finding, message=_without_tree(finding.message, self._tree), fix=fix)

    def _describe(self, error: ReportedError) -> str:
        place = f"{self._view.place(error.path, error.line, error.column)}: " if error.path else ""
        return place + _without_tree(error.message, self._tree)


def _without_tree(text: str, tree: Path) -> str:
    return text.replace(f"{tree}{os.sep}", "").replace(str(tree), ".")
