"""The rows that put tfmend beside a peer."""

import math
import sys
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

from benchmarks import peers
from benchmarks.bench import Bench, Row, Verdict, megabytes, require_findings, tfmend
from benchmarks.corpus import SMALL_MODULE
from benchmarks.processes import Command, race

# python-hcl2 would take minutes over a whole corpus.
_SAMPLE_MEGABYTES = 1.5
_SHORT_RUNS = 7


def against_fmt(bench: Bench) -> Iterator[Row]:
    ours, theirs = race([tfmend(bench.corpus, "check"), _fmt(bench.corpus)], bench.repeats)
    require_findings(ours)
    work = "`tfmend check`, against `terraform fmt -check -recursive`"
    yield Row.at_least(work, 2.2, theirs.wall / ours.wall, f"{ours} and {theirs}")


def upgrading(bench: Bench) -> Iterator[Row]:
    ours, theirs = race([tfmend(bench.corpus, "upgrade", "--to", "5"), _fmt(bench.corpus)], bench.repeats)
    require_findings(ours)
    work = "`tfmend upgrade --to 5`, against `terraform fmt -check -recursive`"
    yield Row.at_most(work, 3, ours.wall / theirs.wall, f"{ours} and {theirs}")


def parsing(bench: Bench) -> Iterator[Row]:
    if not find_spec("hcl2"):
        raise peers.Missing("python-hcl2 is not installed")
    sample = bench.files[:: math.ceil(megabytes(bench.files) / _SAMPLE_MEGABYTES)]
    runs = race([_parse(bench, name, sample) for name in ("tfmend", "hcl2")], min(bench.repeats, 2))
    ours, theirs = (megabytes(sample) / float(run.output) for run in runs)
    measured = f"{ours:.2f} and {theirs:.2f} MB/s, on {len(sample):,} files"
    yield Row.at_least("Full parse on one core, against python-hcl2", 10, ours / theirs, measured)


def start_up(bench: Bench) -> Iterator[Row]:
    folder = bench.folder_with(SMALL_MODULE)
    baseline = Command([sys.executable, "-c", "import typer, lark"], folder)
    ours, theirs = race([tfmend(folder, "check", exits=(1,)), baseline], bench.repeats * _SHORT_RUNS)
    work = "`tfmend check` on a small module with fixes, against `import typer, lark`"
    measured = f"{ours.wall * 1000:.0f} and {theirs.wall * 1000:.0f} ms"
    yield Row.at_most(work, 3, ours.wall / theirs.wall, measured)


def any_jobs(bench: Bench) -> Iterator[Row]:
    for command in (("check", "--output-format", "json"), ("diff", "--unsafe-fixes")):
        one, two = (tfmend(bench.corpus, *command, "--jobs", jobs).measure() for jobs in "12")
        require_findings(one)
        same = one.output == two.output
        work = f"`tfmend {' '.join(command)}` with `--jobs 1` and `2`"
        yield Row(work, "the same bytes", "same" if same else "other", f"{one} and {two}", Verdict.of(same))


def _fmt(folder: Path) -> Command:
    # 2 is for a file that is broken, and 3 for one that is not formatted.
    return Command([peers.terraform(), "fmt", "-check", "-recursive"], folder, exits=(0, 2, 3))


def _parse(bench: Bench, parser: str, files: list[Path]) -> Command:
    folder = bench.folder_with({"list": "\n".join(map(str, files))})
    return Command(
        [sys.executable, "-P", Path(__file__).with_name("parsing.py"), parser, "list"], folder, cores=1
    )
