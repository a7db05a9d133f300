"""The report for programs."""

from hashlib import sha256

from codemod.engine import Outcome, ReportedError, ReportedFinding, ReportedFix
from codemod.engine.results import Move
from codemod.report.display import View, inert_json
from codemod.report.plan_summary import account_data
from codemod.report.text import count_by_rule
from codemod.terraform.config.coverage import Coverage

VERSION = 1


def render_json(outcome: Outcome, view: View) -> str:
    report: dict[str, object] = {
        "version": VERSION,
        "findings": [_finding(finding, view) for finding in outcome.findings],
        "errors": [_error(error, view) for error in outcome.errors],
        "notes": list(outcome.notes),
        "coverage": _coverage(outcome.coverage, view),
    }
    if outcome.moves:
        report["upgrade"] = [_move(move, view) for move in outcome.moves]
    elif outcome.plan_roots:
        report["planned_changes"] = account_data(outcome)
    if outcome.counts.baselined:
        report["baselined"] = outcome.counts.baselined
    if view.statistics:
        report["statistics"] = [count._asdict() for count in count_by_rule(outcome.findings)]
    if view.verbose:
        report["skipped"] = [{**each._asdict(), "path": view.path(each.path)} for each in outcome.skipped]
    return inert_json(report)


def _finding(finding: ReportedFinding, view: View) -> dict[str, object]:
    return {
        "rule": finding.rule,
        "path": view.path(finding.path),
        "line": finding.line,
        "column": finding.column,
        "address": finding.address,
        "message": finding.message,
        "fix": _fix(finding.fix, view) if finding.fix else None,
        "harm": finding.harm,
        "subject": _subject(finding),
        "roots": [view.path(root) for root in finding.roots],
        "chain": [
            {"label": step.label, "path": step.path and view.path(step.path), "line": step.line}
            for step in finding.chain
        ],
    }


def _subject(finding: ReportedFinding) -> str:
    text = finding.subject
    return sha256(text.encode(errors="replace")).hexdigest() if finding.is_subject_private else text


def _fix(fix: ReportedFix, view: View) -> dict[str, object]:
    return {
        "safety": fix.safety,
        "effect": fix.effect,
        "paths": [view.path(path) for path in fix.paths],
        "status": "held-back" if not fix.applied else "fixed" if view.written else "fixable",
        "leaves_change": fix.leaves_change,
    }


def _coverage(coverage: Coverage, view: View) -> dict[str, object]:
    return {
        "module_calls": coverage.module_calls,
        "read": coverage.read,
        "unseen": [
            {
                "path": view.path(each.path),
                "line": each.line,
                "address": each.address,
                "source": each.source,
                "reason": each.reason,
            }
            for each in coverage.unseen
        ],
    }


def _move(move: Move, view: View) -> dict[str, object]:
    return {
        "provider": move.provider,
        "target": move.target,
        "roots": [
            {"path": view.path(each.root), "from": each.before, "to": each.after, "stage": each.stage}
            for each in move.progress
        ],
        "files": [view.path(change.path) for change in move.changes],
        "checklist": [{**todo._asdict(), "path": view.path(todo.path)} for todo in move.checklist],
    }


def _error(error: ReportedError, view: View) -> dict[str, object]:
    return {
        "path": error.path and view.path(error.path),
        "line": error.line,
        "column": error.column,
        "message": error.message,
    }
