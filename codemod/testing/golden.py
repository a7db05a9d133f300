"""Runs one golden case, and checks all that must hold for any fix."""

import os
import re
import shutil
from pathlib import Path

from codemod.edit import unified_diff
from codemod.engine import ExitCode
from codemod.testing.cases import Case
from codemod.testing.commands import Result, commit_all, run_tfmend
from codemod.testing.oracles import PlainTree, git_apply, spoiled_formatting, unreadable

_CODE = (".tf", ".tofu", ".tfvars", ".hcl", ".tf.json", ".tofu.json", ".tfvars.json")
_SUMMARY = re.compile(r"^Checked [\d,]+ files? in ", re.MULTILINE)


def check_case(case: Case, scratch: Path, *, update: bool = False, formatter: Path | None = None) -> None:
    """Raise AssertionError unless the case gives its expected files, and its patch is sound.

    `scratch` is an empty folder. `update` rewrites the expected files first. `formatter` is tofu or
    terraform; without it, `fmt` is not checked. It warns if pygohcl or python-hcl2 is missing.
    """
    folder = copy_case(case, scratch / "fixed")
    before = _read_tree(folder)
    check, diff = _expected_runs(case, folder, update=update)
    _require(_read_tree(folder) == before, "check or diff wrote to the files")
    _require(check.exit_code == diff.exit_code, "check and diff disagree on the exit code")

    fix = run_tfmend(folder, "fix", *case.arguments)
    failed = {result.exit_code == ExitCode.ERROR for result in (check, fix)}
    _require(len(failed) == 1, f"check and fix disagree on the exit code:\n{fix.stderr}")
    after = _read_tree(folder)
    patched = copy_case(case, scratch / "patched") if diff.stdout else None
    if patched:
        git_apply(diff.stdout, patched)
    _require_same(
        _read_tree(patched) if patched else before, after, "`git apply` of the patch and fix differ"
    )
    _check_crlf(case, scratch / "crlf", after)
    if after == before:
        return
    again = run_tfmend(folder, "diff", *case.arguments)
    _require(not again.stdout, f"a second run changes more:\n{again.text}")
    _require(again.exit_code == fix.exit_code, f"a second run exits with {again.exit_code}:\n{again.stderr}")
    problems = unreadable(before, after)
    problems += spoiled_formatting(formatter, before, after, scratch / "formatted") if formatter else []
    _require(not problems, "\n".join(problems))


def check_output(case: Case, scratch: Path) -> None:
    """The quick part of `check_case`: only that the case gives its expected files."""
    _expected_runs(case, copy_case(case, scratch / "read"), update=False)


def _expected_runs(case: Case, folder: Path, *, update: bool) -> tuple[Result, Result]:
    check = run_tfmend(folder, "check", *case.arguments)
    diff = run_tfmend(folder, "diff", *case.arguments)
    compare_with_file(_findings(check), case.expected_findings, update=update)
    compare_with_file(diff.stdout or None, case.expected_patch, update=update)
    return check, diff


def compare_with_file(actual: bytes | None, path: Path, *, update: bool = False) -> None:
    """Compare byte for byte, or with `update` rewrite the file. None stands for no file."""
    expected = path.read_bytes() if path.exists() else None
    if actual == expected:
        return
    if not update:
        difference = _show(unified_diff(path.name, expected, actual)) or "The file is missing or left over."
        raise AssertionError(f"{path} differs; if this is right, rerun with --update-golden.\n{difference}")
    if actual is None:
        path.unlink()
    else:
        path.write_bytes(actual)


def _findings(check: Result) -> bytes:
    summary = _SUMMARY.search(check.stderr)
    if summary is None:
        raise AssertionError(f"tfmend did not run the case:\n{check.stderr}")
    # No --update-golden may turn a rule's own failure into what is expected.
    _require("This is a fault in the rule" not in check.stderr, check.stderr)
    return check.stdout + check.stderr[: summary.start()].encode("utf-8")


def _check_crlf(case: Case, destination: Path, after: PlainTree) -> None:
    folder = copy_case(case, destination)
    original = _read_tree(folder)
    # A file that has CRLF already is a case of its own.
    converted = {
        name: _to_crlf(data)
        for name, data in original.items()
        if name.endswith(_CODE) and b"\r" not in data and not (folder / name).is_symlink()
    }
    for name, data in converted.items():
        (folder / name).write_bytes(data)
    run_tfmend(folder, "fix", *case.arguments)
    actual = _read_tree(folder)
    # New files, and those of a single line, have no line end to follow.
    exact = {name for name, data in converted.items() if b"\r\n" in data}
    _require_same(
        {name: _to_crlf(data) if name in exact else _to_lf(data) for name, data in after.items()},
        {name: data if name in exact else _to_lf(data) for name, data in actual.items()},
        "a CRLF copy gets another edit",
    )


def _to_lf(data: bytes) -> bytes:
    return data.replace(b"\r\n", b"\n")


def _to_crlf(data: bytes) -> bytes:
    return _to_lf(data).replace(b"\n", b"\r\n")


def copy_case(case: Case, destination: Path) -> Path:
    """Copy the whole case, so that `options` can name a plan beside input/."""
    _require((case.folder / "input").is_dir(), f"{case.folder} has no input folder")
    shutil.copytree(case.folder, destination, symlinks=True, ignore=shutil.ignore_patterns("expected.*"))
    folder = destination / "input"
    if case.has_history:
        _applied_repository(case, destination / "applied-revision").rename(folder / ".git")
    else:
        # Marks the repository's root: nothing around the scratch folder may reach into the case.
        (folder / ".git").mkdir(exist_ok=True)
    return folder


def _applied_repository(case: Case, scratch: Path) -> Path:
    shutil.copytree(case.folder / "input", scratch, symlinks=True)
    if case.applied.is_dir():
        shutil.copytree(case.applied, scratch, dirs_exist_ok=True)
    commit_all(scratch)
    return scratch / ".git"


def _read_tree(folder: Path) -> PlainTree:
    """A symlink stands as the name that it holds."""
    return {
        path.relative_to(folder).as_posix(): os.fsencode(path.readlink())
        if path.is_symlink()
        else path.read_bytes()
        for path in folder.rglob("*")
        if (path.is_symlink() or path.is_file()) and not path.is_relative_to(folder / ".git")
    }


def _require_same(expected: PlainTree, actual: PlainTree, problem: str) -> None:
    if expected != actual:
        names = sorted({*expected, *actual})
        patch = b"".join(unified_diff(name, expected.get(name), actual.get(name)) for name in names)
        raise AssertionError(f"{problem}:\n{_show(patch)}")


def _require(condition: bool, problem: str) -> None:
    if not condition:
        raise AssertionError(problem)


def _show(patch: bytes) -> str:
    return patch.decode("utf-8", "backslashreplace").replace("\r", "\\r")
