"""Whole patches and accounts, byte for byte. To regenerate: --update-golden."""

import shutil
from pathlib import Path

import pytest

from codemod.testing import compare_with_file, run_tfmend
from codemod.testing.oracles import git_apply, spoiled_formatting, unreadable
from tests.support.programs import require

DATA = Path(__file__).parent / "data"
CASES = sorted(folder.name for folder in DATA.iterdir())
MANUAL = Path(__file__).parents[2] / "docs" / "adopt.md"


def copy(case, folder):
    shutil.copytree(DATA / case / "input", folder)
    shutil.copy(DATA / case / "plan.txt", folder)
    (folder / ".git").mkdir()
    return folder


def adopt(case, folder, *more):
    options = DATA / case / "options"
    words = options.read_text("utf-8").split() if options.exists() else []
    return run_tfmend(folder, "adopt", "--plan", "plan.txt", *words, *more)


def tree(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*.tf*")}


@pytest.mark.parametrize("case", CASES)
def test_case(case, tmp_path, update_golden):
    written, patched = copy(case, tmp_path / "written"), copy(case, tmp_path / "patched")
    result = adopt(case, written)
    compare_with_file(result.stdout or None, DATA / case / "expected.patch", update=update_golden)
    compare_with_file(result.stderr.encode(), DATA / case / "expected.txt", update=update_golden)
    assert adopt(case, written, "--write").exit_code == 0
    if result.stdout:
        git_apply(result.stdout, patched)
    before, after = tree(DATA / case / "input"), tree(written)
    assert tree(patched) == after
    assert adopt(case, written).stdout == b""
    assert unreadable(before, after) == []
    assert spoiled_formatting(require("tofu"), before, after, tmp_path / "formatted") == []


@pytest.mark.parametrize("case", ["scaled-by-hand", "ignore-policy-tag", "shared-definition"])
def test_the_manual_shows_real_output(case):
    assert (DATA / case / "expected.txt").read_text("utf-8") in MANUAL.read_text("utf-8")
