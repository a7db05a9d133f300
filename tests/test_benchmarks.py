import sys

import pytest

from benchmarks import __main__ as benchmarks
from benchmarks import comparisons, growth
from benchmarks.bench import Bench
from benchmarks.processes import Command, Failure
from codemod.testing import run_tfmend
from tests.support import programs

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the benchmark needs wait4")


def test_rows_are_measured_and_a_missing_peer_is_named(capsys, monkeypatch):
    monkeypatch.setattr(comparisons, "_SHORT_RUNS", 1)
    monkeypatch.setattr(programs, "require", lambda name: pytest.skip(f"{name} is missing"))
    rows = ["--only=fmt", "--only=start", "--only=jobs", "--only=calls"]

    benchmarks.main([*rows, "--scale=0.002", "--repeats=1"])

    table = [line.strip("| ").split(" | ") for line in capsys.readouterr().out.splitlines()[4:]]
    fmt, start, with_option, *jobs, check, fix = table
    assert fmt[-2:] == ["terraform is missing", "skipped"]
    assert with_option[-1] == "no target"
    assert [row[-1] for row in jobs] == ["met", "met"]
    assert {start[-1], check[-1], fix[-1]} <= {"met", "**missed**"}


@pytest.mark.parametrize("name", growth.CASES)
def test_each_large_input_gets_its_edits(name, tmp_path):
    case = growth.CASES[name]
    files = case.files(12)
    folder = Bench(tmp_path, tmp_path, 1, 1).folder_with(files)
    assert case.mark not in "".join(files.values())

    run_tfmend(folder, "fix")

    assert sum((folder / file).read_text("utf-8").count(case.mark) for file in files) == case.edits(12)


def test_a_command_that_fails_is_not_timed(tmp_path):
    with pytest.raises(Failure, match="ended with 1: no luck"):
        Command([sys.executable, "-c", "raise SystemExit('no luck')"], tmp_path).measure()
