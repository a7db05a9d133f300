"""Whole patches and checklists, byte for byte. To regenerate: --update-golden.

A case is `cases/NAME/` with `input/` and `options`. The options can name a plan beside `input/`.
"""

import shlex
import shutil
from pathlib import Path

import pytest

from codemod.testing import compare_with_file, run_tfmend
from codemod.testing.commands import commit_all
from codemod.testing.oracles import git_apply, spoiled_formatting, unreadable
from tests.support.programs import require

CASES = Path(__file__).parent / "cases"


def copy(case, destination):
    shutil.copytree(CASES / case, destination, symlinks=True)
    folder = destination / "input"
    if "--applied" in options(case):
        commit_all(folder)
    (folder / ".git").mkdir(exist_ok=True)
    return folder


def options(case):
    return shlex.split((CASES / case / "options").read_text("utf-8"), comments=True)


def tree(folder):
    files = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*") if path.is_file()}
    return {name: path.read_bytes() for name, path in files.items() if not name.startswith(".git/")}


@pytest.mark.parametrize("case", sorted(folder.name for folder in CASES.iterdir()))
def test_case(case, tmp_path, update_golden):
    written, patched = copy(case, tmp_path / "written"), copy(case, tmp_path / "patched")
    before = tree(written)
    result = run_tfmend(written, "upgrade", *options(case))
    assert "Internal error" not in result.stderr
    compare_with_file(result.stdout or None, CASES / case / "expected.patch", update=update_golden)
    compare_with_file(result.stderr.encode(), CASES / case / "expected.txt", update=update_golden)
    assert tree(written) == before
    if not result.stdout:
        return
    assert run_tfmend(written, "upgrade", "--write", *options(case)).exit_code == 0
    git_apply(result.stdout, patched)
    after = tree(written)
    assert tree(patched) == after
    assert run_tfmend(written, "upgrade", *options(case)).text == ""
    assert unreadable(before, after) == []
    assert spoiled_formatting(require("tofu"), before, after, tmp_path / "formatted") == []
