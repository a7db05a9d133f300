from pathlib import Path

import pytest
from tfmend_example import plugin

from codemod.testing import check_case, find_cases, missing_cases

CASES = find_cases(Path(__file__).parent.parent / "golden")


@pytest.mark.parametrize("case", CASES, ids=str)
def test_case(case, tmp_path, update_golden):
    check_case(case, tmp_path, update=update_golden)


def test_every_rule_has_a_case_that_changes_and_one_that_must_not():
    assert missing_cases(CASES, [rule.name for rule in plugin.transforms]) == []
