"""Every case under golden/. To regenerate: pytest tests/test_golden.py --update-golden -k NAME."""

import re
from pathlib import Path

import pytest

import transforms
from codemod.testing import check_case, find_cases, missing_cases
from tests.support.programs import require

REPOSITORY = Path(__file__).parent.parent
CASES = find_cases(REPOSITORY / "golden")


@pytest.fixture(scope="module")
def tofu():
    """None without OpenTofu: the cases still run, and the test below skips or fails in their place."""
    try:
        return require("tofu")
    except (pytest.skip.Exception, pytest.fail.Exception):
        return None


@pytest.mark.parametrize("case", CASES, ids=str)
def test_case(case, tmp_path, update_golden, tofu):
    check_case(case, tmp_path, update=update_golden, formatter=tofu)


def test_formatting_was_checked():
    assert require("tofu").is_file()


def test_every_rule_has_a_case_that_changes_and_one_that_must_not():
    missing = missing_cases(CASES, [rule.name for rule in transforms.plugin.transforms])
    missing.remove("ignored-edit has no case that changes")  # It only reports.
    missing.remove("changed-outside has no case that changes")  # Likewise.
    assert not missing, "; ".join(missing)


def test_every_ignore_that_a_rule_writes_says_why():
    patches = {str(case): case.expected_patch.read_bytes() for case in CASES if case.expected_patch.exists()}
    ignoring = {name: patch for name, patch in patches.items() if re.search(rb"\n\+ *ignore_changes", patch)}
    assert ignoring
    assert [name for name, patch in ignoring.items() if not re.search(rb"\n\+\s*(#|//) ", patch)] == []
