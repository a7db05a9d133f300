"""Annotations for GitHub Actions."""

from collections.abc import Mapping

from codemod.engine import Outcome, ReportedError, ReportedFinding
from codemod.report.annotations import describe, fails_run, from_repository
from codemod.report.display import View, printable, printable_lines

_IN_MESSAGE = str.maketrans({"%": "%25", "\n": "%0A"})
_IN_PROPERTY = str.maketrans({"%": "%25", ":": "%3A", ",": "%2C"})


def render_github(outcome: Outcome, view: View) -> str:
    view = from_repository(view)
    findings = (_finding(finding, view) for finding in outcome.findings)
    return "".join([*findings, *(_error(error, view) for error in outcome.errors)])


def _finding(finding: ReportedFinding, view: View) -> str:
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
    return _command(level, properties, "\n".join(describe(finding, view)))


def _error(error: ReportedError, view: View) -> str:
    path = error.path and view.path(error.path)
    properties = {"title": "tfmend", "file": path, "line": error.line, "col": error.column}
    return _command("error", properties, error.message)


def _command(level: str, properties: Mapping[str, object], message: str) -> str:
    pairs = (
        f"{name}={printable(str(value)).translate(_IN_PROPERTY)}"
        for name, value in properties.items()
        if value
    )
    return f"::{level} {','.join(pairs)}::{printable_lines(message).translate(_IN_MESSAGE)}\n"
