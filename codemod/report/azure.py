"""Logging commands for Azure Pipelines."""

from collections.abc import Mapping

from codemod.engine import Outcome, ReportedError, ReportedFinding
from codemod.report.annotations import describe, fails_run, from_repository
from codemod.report.display import View, printable, printable_lines

_IN_MESSAGE = str.maketrans({"%": "%AZP25", "\n": "%0A"})
_IN_PROPERTY = str.maketrans({"%": "%AZP25", ";": "%3B", "]": "%5D"})


def render_azure(outcome: Outcome, view: View) -> str:
    view = from_repository(view)
    findings = (_finding(finding, view) for finding in outcome.findings)
    errors = (_command({"type": "error", **_place(error, view)}, error.message) for error in outcome.errors)
    return "".join([*findings, *errors])


def _finding(finding: ReportedFinding, view: View) -> str:
    level = "error" if fails_run(finding, view) else "warning"
    properties = {"type": level, **_place(finding, view), "code": finding.rule}
    return _command(properties, "\n".join(describe(finding, view)))


def _place(item: ReportedFinding | ReportedError, view: View) -> dict[str, object]:
    path = item.path and view.path(item.path)
    return {"sourcepath": path, "linenumber": item.line, "columnnumber": item.column}


def _command(properties: Mapping[str, object], message: str) -> str:
    pairs = (
        f"{name}={printable(str(value)).translate(_IN_PROPERTY)};"
        for name, value in properties.items()
        if value
    )
    return f"##vso[task.logissue {''.join(pairs)}]{printable_lines(message).translate(_IN_MESSAGE)}\n"
