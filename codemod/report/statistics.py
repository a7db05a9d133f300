"""Findings by rule, the harmful first."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from codemod.engine import Harm, ReportedFinding, Safety


class RuleCount(NamedTuple):
    rule: str
    harm: Harm
    findings: int
    safe: int
    unsafe: int
    no_fix: int


def by_rule(findings: Iterable[ReportedFinding]) -> list[list[ReportedFinding]]:
    groups: dict[str, list[ReportedFinding]] = {}
    for finding in findings:
        groups.setdefault(finding.rule, []).append(finding)
    return sorted(groups.values(), key=lambda group: (list(Harm).index(group[0].harm), group[0].rule))


def count_by_rule(findings: Iterable[ReportedFinding]) -> list[RuleCount]:
    return [_count(group) for group in by_rule(findings)]


def _count(group: Sequence[ReportedFinding]) -> RuleCount:
    tiers = [finding.fix.safety if finding.fix else None for finding in group]
    safe, unsafe, no_fix = (tiers.count(tier) for tier in (Safety.SAFE, Safety.UNSAFE, None))
    return RuleCount(group[0].rule, group[0].harm, len(group), safe, unsafe, no_fix)
