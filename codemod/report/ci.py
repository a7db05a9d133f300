"""Annotations for GitHub Actions and Azure Pipelines, and GitLab's Code Quality report."""

import hashlib
import json
import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from codemod.engine import Harm, Outcome, ReportedError, ReportedFinding
from codemod.git import repository_of
from codemod.report.display import View, inert_json, printable, printable_lines
from codemod.report.text import fix_label

_CHECKOUT_VARIABLES = ("CI_PROJECT_DIR", "GITHUB_WORKSPACE", "BUILD_SOURCESDIRECTORY")


def from_repository(view: View) -> View:
    """Forges read paths from the repository's root, wherever the job ran."""
    checkouts = [Path(os.environ[name]).resolve() for name in _CHECKOUT_VARIABLES if os.environ.get(name)]
    holding = (folder for folder in (view.base, *view.base.parents) if folder in checkouts)
    return replace(view, base=repository_of(view.base) or next(holding, view.base))


def describe(finding: ReportedFinding, view: View) -> list[str]:
    """The lines of an annotation."""
    lines = [f"{finding.address}: {finding.message}"]
    if finding.chain:
        steps = (s.label + (f" ({view.place(s.path, s.line)})" if s.path else "") for s in finding.chain)
        lines.append(f"Chain: {' -> '.join(steps)}.")
    if fix := finding.fix:
        paths = ", ".join(map(view.path, fix.paths))
        lines.append(f"{fix_label(fix, view)} in {paths}. {fix.effect}")
    return lines


def fails_run(finding: ReportedFinding, view: View) -> bool:
    return finding.applied and not view.written


def fingerprints(items: Iterable[ReportedFinding | ReportedError], view: View) -> Iterator[str]:
    """One for each item, all different, and the same when lines move."""
    seen: Counter[str] = Counter()
    for item in items:
        what = (
            [item.rule, item.address, item.subject] if isinstance(item, ReportedFinding) else [item.message]
        )
        identity = json.dumps([item.path and view.path(item.path), *what])
        seen[identity] += 1
        yield hashlib.sha256(f"{identity}{seen[identity]}".encode()).hexdigest()[:32]


def _pairs(properties: Mapping[str, object], escapes: Mapping[int, str]) -> list[str]:
    return [
        f"{name}={printable(str(value)).translate(escapes)}" for name, value in properties.items() if value
    ]


_GITHUB_MESSAGE = str.maketrans({"%": "%25", "\n": "%0A"})
_GITHUB_PROPERTY = str.maketrans({"%": "%25", ":": "%3A", ",": "%2C"})


def render_github(outcome: Outcome, view: View) -> str:
    view = from_repository(view)
    findings = (_github_finding(finding, view) for finding in outcome.findings)
    return "".join([*findings, *(_github_error(error, view) for error in outcome.errors)])


def _github_finding(finding: ReportedFinding, view: View) -> str:
    one_line = finding.line == finding.end_line
    properties = {
        "title": f"tfmend ({finding.rule})",
        "file": view.path(finding.path),
        "line": finding.line,
        "col": finding.column if one_line else None,
        "endLine": finding.end_line,
        "endColumn": finding.end_column if one_line else None,
    }
    level = "error" if fails_run(finding, view) else "warning"
    return _github_command(level, properties, "\n".join(describe(finding, view)))


def _github_error(error: ReportedError, view: View) -> str:
    path = error.path and view.path(error.path)
    properties = {"title": "tfmend", "file": path, "line": error.line, "col": error.column}
    return _github_command("error", properties, error.message)


def _github_command(level: str, properties: Mapping[str, object], message: str) -> str:
    pairs = ",".join(_pairs(properties, _GITHUB_PROPERTY))
    return f"::{level} {pairs}::{printable_lines(message).translate(_GITHUB_MESSAGE)}\n"


_AZURE_MESSAGE = str.maketrans({"%": "%AZP25", "\n": "%0A"})
_AZURE_PROPERTY = str.maketrans({"%": "%AZP25", ";": "%3B", "]": "%5D"})


def render_azure(outcome: Outcome, view: View) -> str:
    view = from_repository(view)
    findings = (_azure_finding(finding, view) for finding in outcome.findings)
    errors = (
        _azure_command({"type": "error", **_azure_place(error, view)}, error.message)
        for error in outcome.errors
    )
    return "".join([*findings, *errors])


def _azure_finding(finding: ReportedFinding, view: View) -> str:
    level = "error" if fails_run(finding, view) else "warning"
    properties = {"type": level, **_azure_place(finding, view), "code": finding.rule}
    return _azure_command(properties, "\n".join(describe(finding, view)))


def _azure_place(item: ReportedFinding | ReportedError, view: View) -> dict[str, object]:
    path = item.path and view.path(item.path)
    return {"sourcepath": path, "linenumber": item.line, "columnnumber": item.column}


def _azure_command(properties: Mapping[str, object], message: str) -> str:
    pairs = "".join(f"{pair};" for pair in _pairs(properties, _AZURE_PROPERTY))
    return f"##vso[task.logissue {pairs}]{printable_lines(message).translate(_AZURE_MESSAGE)}\n"


_GITLAB_SEVERITIES = {
    Harm.REPLACES: "critical",
    Harm.DISRUPTS: "major",
    Harm.NOISE: "minor",
    Harm.POLICY: "info",
}


def render_gitlab(outcome: Outcome, view: View) -> str:
    view = from_repository(view)
    items: list[ReportedFinding | ReportedError] = [*outcome.findings, *outcome.errors]
    pairs = zip(items, fingerprints(items, view), strict=True)
    return inert_json([_gitlab_issue(item, fingerprint, view) for item, fingerprint in pairs])


def _gitlab_issue(item: ReportedFinding | ReportedError, fingerprint: str, view: View) -> dict[str, object]:
    if isinstance(item, ReportedFinding):
        name, severity, text = item.rule, _GITLAB_SEVERITIES[item.harm], " ".join(describe(item, view))
    else:
        name, severity, text = "tfmend-error", "blocker", item.message
    return {
        "check_name": name,
        # GitLab does not show `check_name`.
        "description": printable(f"{name}: {text}".replace("\n", " ")),
        "severity": severity,
        "fingerprint": fingerprint,
        "location": {
            "path": printable(view.path(item.path or view.base)),
            "lines": {"begin": item.line or 1},
        },
    }
