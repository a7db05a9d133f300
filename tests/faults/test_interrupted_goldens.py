"""Stops each golden case that writes several files after each of them. The next run must finish the job."""

from pathlib import Path

import pytest

from codemod.engine import write_groups
from codemod.testing import find_cases, run_tfmend
from codemod.testing.golden import copy_case
from tests.support.faults import tree

CASES = [
    case
    for case in find_cases(Path(__file__).parents[2] / "golden")
    if case.expected_patch.exists() and case.expected_patch.read_bytes().count(b"\n+++ ") > 1
    if case.rule != "adopt"
]


def writes_of(case, folder, monkeypatch):
    """The files that a run would write, in order."""
    writes = []
    with monkeypatch.context() as patch:
        patch.setattr(write_groups, "write_files", writes.extend)
        run_tfmend(folder, "fix", *case.arguments)
    return [(path.relative_to(folder), after) for path, _, after in writes]


def working_tree(folder):
    return {name: data for name, data in tree(folder).items() if not name.startswith(".git/")}


@pytest.mark.parametrize("case", CASES, ids=str)
def test_the_next_run_gives_the_same_result(case, tmp_path, monkeypatch):
    whole = copy_case(case, tmp_path / "whole")
    writes = writes_of(case, whole, monkeypatch)
    assert len(writes) > 1
    expected = working_tree(whole) | {path.as_posix(): after for path, after in writes}
    for count in range(1, len(writes)):
        folder = copy_case(case, tmp_path / str(count))
        for path, after in writes[:count]:
            (folder / path).write_bytes(after)
        result = run_tfmend(folder, "fix", *case.arguments)
        assert result.exit_code == 0, result.stderr
        assert working_tree(folder) == expected, f"after {[str(path) for path, _ in writes[:count]]}"
