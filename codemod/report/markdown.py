"""The report as Markdown, in which users' text cannot mention, link, run a command or leave its span."""

import re
from collections.abc import Iterator, Sequence

from codemod.engine import ChainStep, Harm, Outcome, ReportedError, ReportedFinding, RuleInfo
from codemod.report.ci import from_repository
from codemod.report.display import BREAK, View, plural, printable
from codemod.report.text import HARMS, by_rule, worst

_LONGEST_CODE = 300
_LONGEST_PROSE = 1500

# Spans in backticks and URLs are shown as code.
_VERBATIM = re.compile(
    r"`([^`]+)`|((?:\b[a-z][a-z0-9+.-]{0,20}://|\bwww\.)[^\s`]*[^\s`.,;:)])", re.IGNORECASE
)
# An underscore inside a word has no meaning.
_PUNCTUATION = re.compile(r"[\\`*\[\]|~$]|(?<![^\W_])_|_(?![^\W_])")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;"})
# A backslash does not stop a mention or a reference.
_REFERENCE = re.compile(r"(@|[#!%~&$](?=[\w\"])|GH-(?=\d)|:(?=//)|www(?=\.))", re.IGNORECASE)
# Azure DevOps's mentions and GitLab's closing references are matched in the raw text, code or not.
_RAW_REFERENCE = re.compile(r"(@(?=<)|#(?=\d)|/issues(?=/\d))")
_BLOCK_START = re.compile(r"^(?=[/#+=:>-]|\d+[.)])")


def code(text: str) -> str:
    """A code span on one line."""
    text = _RAW_REFERENCE.sub(rf"\1{BREAK}", printable(_cut(text, _LONGEST_CODE))) or " "
    ticks = "`" * (_longest_ticks(text) + 1)
    gap = " " if "`" in text else ""
    return f"{ticks}{gap}{text}{gap}{ticks}"


def prose(text: str) -> str:
    """One line of text, in which only backticks keep their meaning."""
    text = _cut(" ".join(text.split()), _LONGEST_PROSE)
    parts: list[str] = []
    position = 0
    for match in _VERBATIM.finditer(text):
        # Two spans that touched would merge their backticks.
        parts.append(_plain(text[position : match.start()]) or BREAK * bool(parts))
        parts.append(code(match[1] or match[2]))
        position = match.end()
    return _BLOCK_START.sub(BREAK, "".join([*parts, _plain(text[position:])]))


def link(url: str) -> str:
    return f"<{url}>" if is_link(url) else code(url)


def is_link(url: str) -> bool:
    return re.fullmatch(r"https://(?!.*##)[\w./#?=&%:+~-]{1,300}", url, re.ASCII) is not None


def diff_fence(patch: str) -> str:
    """Each line of a patch starts with a mark, so none can be a GitLab quick action."""
    lines = [printable(line.removesuffix("\r")) for line in patch.removesuffix("\n").split("\n")]
    ticks = "`" * max(3, _longest_ticks(patch) + 1)
    return "\n".join([f"{ticks}diff", *lines, ticks])


def _plain(text: str) -> str:
    text = _REFERENCE.sub(rf"\1{BREAK}", printable(text))
    return _PUNCTUATION.sub(r"\\\g<0>", text).translate(_ENTITIES)


def _cut(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 3] + "..."


def _longest_ticks(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)


_LONGEST_CHAIN = 12
_MOST_PATHS = 8


def render_markdown(outcome: Outcome, view: View) -> str:
    view = from_repository(view)
    rules = {rule.name: rule for rule in outcome.rules}
    blocks = ["## tfmend", _summary(outcome, view)]
    for findings in by_rule(outcome.findings):
        blocks += _introduction(rules[findings[0].rule], worst(findings))
        blocks.append("\n".join("\n  - ".join(_finding(finding, view)) for finding in findings))
    blocks += errors_and_notes(outcome, view)
    return "\n\n".join(blocks) + "\n"


def errors_and_notes(outcome: Outcome, view: View) -> Iterator[str]:
    """The blocks that end a report."""
    if outcome.errors:
        yield from ("### Errors", "\n".join(_error(error, view) for error in outcome.errors))
    if outcome.notes:
        yield from ("### Notes", "\n".join(f"- {prose(note)}" for note in outcome.notes))


def _error(error: ReportedError, view: View) -> str:
    place = f"{code(view.place(error.path, error.line, error.column))}: " if error.path else ""
    return f"- {place}{prose(error.message)}"


def _introduction(rule: RuleInfo, harm: Harm) -> list[str]:
    cause = rule.doc.cause or rule.doc.summary
    upstream = f" Upstream: {link(rule.doc.link)}" if rule.doc.link else ""
    return [f"### {code(rule.name)}: {HARMS[harm]}", f"**Cause:** {prose(cause)}{upstream}"]


def _summary(outcome: Outcome, view: View) -> str:
    read = f"{plural(outcome.counts.files, 'file')} checked"
    if not outcome.findings:
        return f"{read}: no findings."
    counts = {
        "fixed" if view.written else "that `tfmend fix` would fix": outcome.applied,
        "with a fix that is held back": outcome.held_back,
        "without a fix": outcome.unfixable,
    }
    parts = ", ".join(f"{len(findings):,} {label}" for label, findings in counts.items() if findings)
    return f"{read}, {plural(len(outcome.findings), 'finding')}: {parts}."


def _finding(finding: ReportedFinding, view: View) -> Iterator[str]:
    place = code(view.place(finding.path, finding.line))
    yield f"- {code(finding.address)} at {place}: {prose(finding.message)}"
    if finding.chain:
        yield f"Chain: {_chain(finding.chain, view)}"
    if fix := finding.fix:
        paths = [code(view.path(path)) for path in fix.paths[:_MOST_PATHS]]
        more = f" and {len(fix.paths) - len(paths):,} more" if len(fix.paths) > len(paths) else ""
        state = "" if fix.applied else " (held back)"
        yield f"{fix.safety.capitalize()} fix{state} in {', '.join(paths)}{more}"
        yield f"Effect: {prose(fix.effect)}"


def _chain(chain: Sequence[ChainStep], view: View) -> str:
    steps = [code(s.label) + (f" ({code(view.place(s.path, s.line))})" if s.path else "") for s in chain]
    if len(steps) > _LONGEST_CHAIN:
        steps[_LONGEST_CHAIN // 2 : -_LONGEST_CHAIN // 2] = ["..."]
    return " → ".join(steps)
