"""The report for a job summary or a comment. Pull requests list their places in the same way."""

from collections.abc import Iterator, Sequence

from codemod.engine import ChainStep, Outcome, ReportedError, ReportedFinding, RuleInfo
from codemod.report.annotations import from_repository
from codemod.report.display import View, plural
from codemod.report.markup import code, link, prose
from codemod.report.statistics import by_rule
from codemod.report.text import HARMS

_LONGEST_CHAIN = 12
_MOST_PATHS = 8


def render_markdown(outcome: Outcome, view: View) -> str:
    view = from_repository(view)
    rules = {rule.name: rule for rule in outcome.rules}
    blocks = ["## tfmend", _summary(outcome, view)]
    for findings in by_rule(outcome.findings):
        blocks += rule_introduction(rules[findings[0].rule])
        blocks.append("\n".join(finding_item(finding, view) for finding in findings))
    if outcome.errors:
        blocks += ["### Errors", "\n".join(error_item(error, view) for error in outcome.errors)]
    if outcome.notes:
        blocks += ["### Notes", "\n".join(f"- {prose(note)}" for note in outcome.notes)]
    return "\n\n".join(blocks) + "\n"


def rule_introduction(rule: RuleInfo, *, brief: bool = False) -> list[str]:
    cause = rule.doc.summary if brief else rule.doc.cause or rule.doc.summary
    upstream = f" Upstream: {link(rule.doc.link)}" if rule.doc.link else ""
    return [f"### {code(rule.name)}: {HARMS[rule.harm]}", f"**Cause:** {prose(cause)}{upstream}"]


def finding_heading(finding: ReportedFinding, view: View) -> str:
    return f"- {code(finding.address)} at {code(view.place(finding.path, finding.line))}"


def finding_item(
    finding: ReportedFinding, view: View, *, with_message: bool = True, with_effect: bool = True
) -> str:
    heading = finding_heading(finding, view) + (f": {prose(finding.message)}" if with_message else "")
    return "\n  - ".join([heading, *_details(finding, view, with_effect)])


def error_item(error: ReportedError, view: View) -> str:
    place = f"{code(view.place(error.path, error.line, error.column))}: " if error.path else ""
    return f"- {place}{prose(error.message)}"


def _summary(outcome: Outcome, view: View) -> str:
    read = f"{plural(outcome.counts.files, 'file')} checked"
    if not outcome.findings:
        return f"{read}: no findings."
    counts = {
        "fixed" if view.written else "that `tfmend fix` mends": outcome.applied,
        "with a fix that is held back": outcome.held_back,
        "without a fix": outcome.unfixable,
    }
    parts = ", ".join(f"{len(findings):,} {label}" for label, findings in counts.items() if findings)
    return f"{read}, {plural(len(outcome.findings), 'finding')}: {parts}."


def _details(finding: ReportedFinding, view: View, with_effect: bool) -> Iterator[str]:
    if finding.chain:
        yield f"Chain: {_chain(finding.chain, view)}"
    if fix := finding.fix:
        paths = [code(view.path(path)) for path in fix.paths[:_MOST_PATHS]]
        more = f" and {len(fix.paths) - len(paths):,} more" if len(fix.paths) > len(paths) else ""
        state = "" if fix.applied else " (held back)"
        yield f"{fix.safety.capitalize()} fix{state} in {', '.join(paths)}{more}"
        if with_effect:
            yield f"Effect on the next apply: {prose(fix.effect)}"


def _chain(chain: Sequence[ChainStep], view: View) -> str:
    steps = [code(s.label) + (f" ({code(view.place(s.path, s.line))})" if s.path else "") for s in chain]
    if len(steps) > _LONGEST_CHAIN:
        steps[_LONGEST_CHAIN // 2 : -_LONGEST_CHAIN // 2] = ["..."]
    return " → ".join(steps)
