"""Each kind of edit, crossed with generated readers, types and pending edits, and judged by OpenTofu."""

from collections import Counter

import pytest

from tests.lab.crossing.cases import draw
from tests.lab.crossing.play import play
from tests.lab.crossing.subjects import SUBJECTS
from tests.lab.harness.scenario import V4

BATCH = 50


@pytest.mark.xdist_group(V4)
def test_no_default_run_does_harm_and_most_plain_cases_are_fixed(lab_for, pytestconfig):
    seed, first, count = (pytestconfig.getoption(f"--crossing-{name}") for name in ("seed", "first", "cases"))
    cases = [draw(seed, number) for number in range(first, first + count)]
    verdicts = []
    for start in range(0, count, BATCH):
        verdicts += play(lab_for(V4), cases[start : start + BATCH])
        print(_summary(verdicts), flush=True)

    harms = [harm for verdict in verdicts for harm in verdict.harms]
    if harms:
        pytest.fail("\n\n".join(harms), pytrace=False)
    invalid = [f"{verdict.case.name}: {verdict.invalid}" for verdict in verdicts if verdict.invalid]
    assert len(invalid) <= count // 20, "\n".join(invalid)
    plain = [verdict.is_fixed for verdict in verdicts if verdict.case.is_plain]
    assert sum(plain) >= 0.7 * len(plain)
    if count >= 4 * len(SUBJECTS):
        assert _fixed(verdicts).keys() == {subject.edit for subject in SUBJECTS}


def _fixed(verdicts):
    return Counter(verdict.case.subject.edit for verdict in verdicts if verdict.is_fixed)


def _summary(verdicts):
    plain = [verdict for verdict in verdicts if verdict.case.is_plain]
    return (
        f"{len(verdicts)} cases: harmed {[each.case.name for each in verdicts if each.harms]}, "
        f"invalid { {each.case.name: each.invalid for each in verdicts if each.invalid} }, "
        f"fixed {dict(_fixed(verdicts))}. "
        f"Of {len(plain)} plain ones, not fixed: {[each.case.name for each in plain if not each.is_fixed]}"
    )
