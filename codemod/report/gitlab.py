"""GitLab's Code Quality report."""

from codemod.engine import Harm, Outcome, ReportedError, ReportedFinding
from codemod.report.annotations import describe, fingerprints, from_repository
from codemod.report.display import View, printable
from codemod.report.logs import inert_json

_SEVERITIES = {Harm.REPLACES: "critical", Harm.DISRUPTS: "major", Harm.NOISE: "minor", Harm.POLICY: "info"}


def render_gitlab(outcome: Outcome, view: View) -> str:
    view = from_repository(view)
    items: list[ReportedFinding | ReportedError] = [*outcome.findings, *outcome.errors]
    pairs = zip(items, fingerprints(items, view), strict=True)
    return inert_json([_issue(item, fingerprint, view) for item, fingerprint in pairs])


def _issue(item: ReportedFinding | ReportedError, fingerprint: str, view: View) -> dict[str, object]:
    if isinstance(item, ReportedFinding):
        name, severity, text = item.rule, _SEVERITIES[item.harm], " ".join(describe(item, view))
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
