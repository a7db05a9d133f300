"""The body of a pull request, cut to fit its forge."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial

from codemod.bot.errors import BotError
from codemod.bot.marker import Marker, without_marker
from codemod.bot.proposal import Proposal
from codemod.engine import Harm, ReportedFinding, RuleInfo, Safety
from codemod.report import plural
from codemod.report.markdown import code, finding_heading, finding_item, prose, rule_introduction

_CLOSING_NOTE = (
    "**Closed by tfmend:** a full scan no longer proposes this change. If it is needed again, a new pull "
    "request will be opened."
)
_UNSAFE = "Such a fix rests on something that the files do not show, or is a matter of policy"
# Leaves room for the note and the marker of a closed request.
_RESERVE = len(_CLOSING_NOTE) + 30


def render_body(proposal: Proposal, marker: Marker, limit: int) -> str:
    """Lists shrink first, then the detail goes. Every section stays."""
    longest = max(len(proposal.fixed), len(proposal.left), len(proposal.checks))

    @cache
    def render(most: int, *, brief: bool) -> str:
        return "\n\n".join([str(marker), *_Body(proposal, most, brief).blocks()])

    def overflows(most: int, *, brief: bool) -> bool:
        return _length(render(most, brief=brief)) > limit - _RESERVE

    for brief, least in ((False, 1), (True, 0)):
        if not overflows(longest, brief=brief):
            return render(longest, brief=brief)
        if not overflows(least, brief=brief):
            too_many = bisect_left(range(longest), True, least + 1, key=partial(overflows, brief=brief))
            return render(too_many - 1, brief=brief)
    raise BotError(
        f"The pull request's description does not fit in {limit:,} characters. Try --group-by root."
    )


def closing_body(body: str, marker: Marker, limit: int) -> str:
    head = f"{replace(marker, obsolete=True)}\n\n{_CLOSING_NOTE}"
    whole = f"{head}\n\n{without_marker(body).removeprefix(_CLOSING_NOTE).lstrip()}"
    return whole if _length(whole) <= limit else head


def _length(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


class _Body:
    def __init__(self, proposal: Proposal, most: int, brief: bool) -> None:
        self._proposal = proposal
        self._view = proposal.view
        # The length of any list.
        self._most = most
        self._brief = brief

    def blocks(self) -> Iterator[str]:
        proposal = self._proposal
        made = f"{plural(len(proposal.fixed), 'fix')} in {plural(len(proposal.changes), 'file')}"
        if all(rule.harm is Harm.POLICY for rule in proposal.rules):
            yield f"tfmend made {made}."
        else:
            yield f"tfmend made {made}, where Terraform and the cloud may keep disagreeing."
        rules = proposal.rules[: self._most] if self._brief else proposal.rules
        for rule in rules:
            yield from self._rule(rule)
        if len(rules) < len(proposal.rules):
            yield f"Not shown: {plural(len(proposal.rules) - len(rules), 'rule')}, which the commit names."
        yield from ("### What was verified", self._verified())
        yield from ("### What needs a human", self._for_a_human())
        yield from ("### How to opt out", self._opting_out())

    def _rule(self, rule: RuleInfo) -> Iterator[str]:
        findings = [finding for finding in self._proposal.fixed if finding.rule == rule.name]
        effects = list(dict.fromkeys(finding.fix.effect for finding in findings if finding.fix))
        shared = self._brief or len(effects) == 1
        yield from rule_introduction(rule, brief=self._brief)
        alike = len(findings) > 1 and len({finding.message for finding in findings}) == 1
        if alike and not self._brief:
            yield f"**In each place:** {prose(findings[0].message)}"
        items = [
            finding_heading(f, self._view)
            if self._brief
            else finding_item(f, self._view, with_message=not alike, with_effect=not shared)
            for f in findings[: self._most]
        ]
        yield "\n".join([*items, *self._rest(findings, "in the diff")])
        if shared:
            effect = effects[0] if len(effects) == 1 else rule.doc.effect
            yield f"**Effect:** {prose(effect)}"

    def _verified(self) -> str:
        checks = self._proposal.checks
        lines = ["- The edited files parse, no comment is lost, and a second run finds these places fixed."]
        lines += [f"- Terraform on {code(root)}: {prose(summary)}" for root, summary in checks[: self._most]]
        lines += self._rest(checks, "checked by Terraform")
        if not checks:
            lines.append("- Terraform was not run.")
        return "\n".join(lines)

    def _for_a_human(self) -> str:
        fixes = [finding.fix for finding in self._proposal.fixed if finding.fix]
        lines = []
        if unsafe := sum(fix.safety is Safety.UNSAFE for fix in fixes):
            lines.append(f"- Check {plural(unsafe, 'unsafe fix')}. {_UNSAFE}.")
        if any(fix.leaves_change for fix in fixes):
            lines.append("- The next plan may have a change to apply. Read it before you apply.")
        left = self._proposal.left
        lines += [self._left(finding) for finding in left[: self._most]]
        lines += self._rest(left, "not fixed here; `tfmend check` lists them")
        return "\n".join(lines) or "Only the review of the diff."

    def _left(self, finding: ReportedFinding) -> str:
        why = "no automatic fix" if finding.fix is None else f"{finding.fix.safety} fix held back"
        heading = f"{finding_heading(finding, self._view)} ({why})"
        return heading if self._brief else f"{heading}: {prose(finding.message)}"

    def _opting_out(self) -> str:
        rules = self._proposal.rules
        name = rules[0].name if len(rules) == 1 else "RULE"
        comment, setting = code(f"# tfmend: ignore[{name}]"), code(f'ignore = ["{name}"]')
        return (
            "- Close this pull request, and these places are not proposed again unless a new one joins "
            f"them. Reopen it to undo that.\n- Put {comment} above a block, or {setting} in `tfmend.toml` "
            "at the repository's root.\n- Commit to this branch, and tfmend leaves it alone."
        )

    def _rest(self, items: Sequence[object], where: str) -> list[str]:
        hidden = len(items) - self._most
        return [f"- {hidden:,} more {where}"] if hidden > 0 else []
