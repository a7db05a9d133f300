import sys
from pathlib import Path

import pytest

from benchmarks import __main__ as benchmarks
from benchmarks import comparisons, growth
from benchmarks.bench import Bench, Verdict
from benchmarks.processes import Command, Failure, Measurement
from codemod.testing import run_tfmend
from tests.support import programs

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the benchmark needs wait4")


def run_table(capsys, *rows):
    status = benchmarks.main([*(f"--only={row}" for row in rows), "--scale=0.002", "--repeats=1"])
    return status, [line.strip("| ").split(" | ") for line in capsys.readouterr().out.splitlines()[4:]]


def test_a_row_is_measured_and_a_missing_peer_is_named(capsys, monkeypatch):
    monkeypatch.setattr(programs, "require", lambda name: pytest.skip(f"{name} is missing"))
    monkeypatch.setattr(growth, "_LEAST_SECONDS", 60)

    status, (fmt, calls) = run_table(capsys, "fmt", "calls")

    assert fmt[-2:] == ["terraform is missing", "skipped"]
    assert (calls[0], calls[-1], status) == ("A module called 4 times, each with a fix", "met", 0)


@pytest.mark.parametrize(
    ("row", "ours", "figure", "verdict"),
    [
        ("fmt", 1 / 2.21, "2.2x", "met"),
        ("fmt", 1 / 2.19, "2.1x", "**missed**"),
        ("start", 2.99, "3.0x", "met"),
        ("start", 3.01, "3.1x", "**missed**"),
    ],
)
def test_a_ratio_decides_the_verdict_and_the_exit_code(row, ours, figure, verdict, capsys, monkeypatch):
    monkeypatch.setattr(programs, "require", Path)
    runs = [Measurement(seconds, seconds, 50, b"a finding") for seconds in (ours, 1)]
    monkeypatch.setattr(comparisons, "race", lambda commands, repeats: runs)

    status, [found] = run_table(capsys, row)

    assert (found[2], found[-1], status) == (figure, verdict, int(verdict != "met"))


@pytest.mark.parametrize(
    ("name", "time_power", "memory_power", "verdict"),
    [
        ("keys", 1, 1, Verdict.MET),
        ("keys", 1.5, 1, Verdict.MISSED),
        ("keys", 1, 1.5, Verdict.MISSED),
        ("environments", 2, 2, Verdict.MET),
        ("environments", 2.5, 2, Verdict.MISSED),
    ],
)
def test_only_linear_growth_passes(name, time_power, memory_power, verdict, tmp_path, monkeypatch):
    def run(bench, case, size):
        # So large a fixed cost would hide any growth, were it not taken off.
        return Measurement(0, 1e6 + size**time_power, 1e6 + size**memory_power, b"")

    monkeypatch.setattr(growth, "_run", run)

    [row] = growth.linearity(Bench(tmp_path, tmp_path, 1, 1), growth.CASES[name])

    assert row.verdict is verdict


def test_a_run_that_leaves_edits_out_is_not_timed(tmp_path):
    case = growth.CASES["heredoc"]._replace(edits=lambda size: 2)

    with pytest.raises(Failure, match="made 1 of 2 edits"):
        list(growth.linearity(Bench(tmp_path, tmp_path, 1, 1), case))


@pytest.mark.parametrize("name", growth.CASES)
def test_each_large_input_gets_its_edits(name, tmp_path):
    case = growth.CASES[name]
    files = case.files(3)
    folder = Bench(tmp_path, tmp_path, 1, 1).folder_with(files)
    assert case.mark not in "".join(files.values())

    run_tfmend(folder, *case.command)

    assert sum((folder / file).read_text("utf-8").count(case.mark) for file in files) == case.edits(3)


def test_a_command_that_fails_is_not_timed(tmp_path):
    with pytest.raises(Failure, match="ended with 1: no luck"):
        Command([sys.executable, "-c", "raise SystemExit('no luck')"], tmp_path).measure()
