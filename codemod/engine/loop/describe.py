"""Turns what a pass holds into plain data."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path

from codemod import edit
from codemod.engine.loop.candidates import Candidate
from codemod.engine.loop.inspection import Inspection
from codemod.engine.loop.targets import target_document
from codemod.engine.privacy.confidential import confidential
from codemod.engine.privacy.quoting import Quoting
from codemod.engine.results import (
    ChainStep,
    Replacement,
    ReportedError,
    ReportedFinding,
    ReportedFix,
    ResolvedChange,
    Skipped,
)
from codemod.rules.finding import Fix
from codemod.syntax import Block, Document, ParseError, Site
from codemod.terraform import Declaration, RootConfig, Step, in_model


class Describer:
    """Positions are those of the first pass, also for what a later pass found."""

    def __init__(self, first: Inspection) -> None:
        self._first = first
        self._disk = first.sources.disk
        self.quoting = Quoting(confidential(self._disk.project))
        self._roots: dict[Path, set[Path]] = {}

    def finding(self, candidate: Candidate, *, applied: bool = False) -> ReportedFinding:
        finding = candidate.finding
        site = self._original(finding.block)
        end_line, end_column = site.document.position(site.node.inside)
        folders = (finding.block.module.folder, *candidate.also_in)
        return ReportedFinding(
            rule=candidate.rule.name,
            harm=candidate.rule.transform.harm,
            path=candidate.key.path,
            line=site.line,
            column=site.column,
            end_line=end_line,
            end_column=end_column,
            source_line=self.quoting.line(site.path, site.document.line_text(site.line)),
            address=candidate.key.address,
            message=self.quoting.message(finding.message),
            module=folders[0],
            roots=tuple(sorted({root for folder in folders for root in self._roots_of(folder)})),
            chain=tuple(self._step(step) for step in finding.chain if not step.silent),
            fix=self._fix(candidate, finding.fix, applied) if finding.fix else None,
            subject=candidate.key.subject,
        )

    def skipped(self) -> Iterator[Skipped]:
        for rule, block, reason in self._first.skipped:
            document, entry = block.spans[0]
            if self._first.screen.covers(document.path):
                line, _ = document.position(entry.start)
                shown = self.quoting.message(reason)
                yield Skipped(rule.name, self._disk.real(document.path), line, block.address, shown)

    def _original(self, block: Declaration) -> Site[Block]:
        if self._disk.holds(block.site.document):
            return block.site
        module = self._first.workspace.module(block.module.folder)
        return (module.declaration(block.kind, *block.labels) or block).site

    def _step(self, step: Step) -> ChainStep:
        label = self.quoting.label(step)
        if step.site is None or in_model(step.site):
            return ChainStep(label)
        line = step.site.line if self._disk.holds(step.site.document) else None
        return ChainStep(label, self._disk.real(step.site.path), line)

    def _fix(self, candidate: Candidate, fix: Fix, applied: bool) -> ReportedFix:
        stands_alone = all(
            document is None or self._disk.holds(document) for document in map(target_document, fix.edits)
        )
        return ReportedFix(
            safety=fix.safety,
            effect=self.quoting.message(fix.effect),
            paths=tuple(sorted({self._disk.real(path) for path in candidate.paths})),
            replacements=tuple(self._replacements(candidate.preview)) if stands_alone else (),
            resolves=tuple(dict.fromkeys(self._resolved(fix))),
            leaves_change=bool(fix.pending),
            applied=applied,
            remedy=candidate.remedy,
            is_quotable=all(
                self.quoting.may_show_edit(path, part.text)
                for path, parts in candidate.preview.items()
                for part in parts
            ),
        )

    def _replacements(self, preview: Mapping[Path, Sequence[edit.Replacement]]) -> Iterator[Replacement]:
        for path, parts in preview.items():
            document = self._disk.read(path) if self._disk.names(path) else Document(path, b"")
            for start, end, text in parts:
                place = (*document.position(start), *document.position(end))
                yield Replacement(self._disk.real(path), start, end, *place, text)

    def _resolved(self, fix: Fix) -> Iterator[ResolvedChange]:
        for instance, path in fix.resolves:
            for plan in self._plans.get(instance.scope.config, ()):
                yield ResolvedChange(plan, instance.address, path)

    @cached_property
    def _plans(self) -> dict[RootConfig, list[str]]:
        plans: dict[RootConfig, list[str]] = {}
        for name, scopes in self._first.evidence.bound.items():
            for scope in scopes:
                plans.setdefault(scope.config, []).append(name)
        return plans

    def _roots_of(self, folder: Path) -> set[Path]:
        if folder not in self._roots:
            callers_of = self._first.workspace.calls.calling_folders
            reached, waiting = {folder}, [folder]
            while waiting:
                callers = set(callers_of(waiting.pop())) - reached
                reached |= callers
                waiting += callers
            self._roots[folder] = reached & self._config_roots
        return self._roots[folder]

    @cached_property
    def _config_roots(self) -> set[Path]:
        return {config.root for config in self._disk.project.configs if config.selected}


def read_error(path: Path, error: ParseError | OSError, quoting: Quoting) -> ReportedError:
    """`path` is the name under which the file was read."""
    if isinstance(error, OSError):
        return ReportedError(f"cannot be read: {error.strerror or error}", path)
    line = quoting.faulty_line(path, error.source_line, error.line)
    return ReportedError(error.message if line else error.cause, path, error.line, error.column, line)
