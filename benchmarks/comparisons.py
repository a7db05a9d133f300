"""The rows that put tfmend beside a peer."""

import math
import sys
from collections.abc import Iterator
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

from benchmarks import peers
from benchmarks.bench import Bench, Row, Verdict, megabytes, require_findings, tfmend
from benchmarks.corpus import SMALL_MODULE
from benchmarks.processes import Command, Measurement, race

# The folder of Azure/terraform, and of its generated likeness.
_SAMPLES = ("Azure[-+_]terraform", "Azure[-+_]terraform@*", "Azure/terraform", "samples")
# python-hcl2 would take minutes over a whole corpus.
_SAMPLE_MEGABYTES = 1.5
_SHORT_RUNS = 7


def against_fmt(bench: Bench) -> Iterator[Row]:
    ours, theirs = race([tfmend(bench.corpus, "check"), _fmt(bench.corpus)], bench.repeats)
    require_findings(ours)
    work = "`tfmend check`, against `terraform fmt -check -recursive`"
    yield _faster(work, 3, theirs.wall / ours.wall, f"{ours} and {theirs}")


def against_checkov(bench: Bench) -> Iterator[Row]:
    folder = next((path for pattern in _SAMPLES for path in bench.corpus.glob(pattern)), None)
    if folder is None:
        raise peers.Missing("the corpus has no folder named Azure+terraform")
    options = ["--framework", "terraform", "--check", "CKV_AZURE_4", "--skip-download", "--compact"]
    theirs = Command([peers.checkov(), "--directory", ".", *options], folder, exits=(0, 1)).measure()
    [ours] = race([tfmend(folder, "check")], bench.repeats)
    require_findings(ours)
    work = f"The same on {folder.name}, against checkov with one check"
    yield _faster(work, 20, theirs.wall / ours.wall, f"{ours} and {theirs}")


def parsing(bench: Bench) -> Iterator[Row]:
    if find_spec("hcl2"):
        sample = bench.files[:: math.ceil(megabytes(bench.files) / _SAMPLE_MEGABYTES)]
        runs = race([_parse(bench, name, sample) for name in ("tfmend", "hcl2")], min(bench.repeats, 2))
        our_rate, their_rate = (megabytes(sample) / float(run.output) for run in runs)
        measured = f"{our_rate:.2f} and {their_rate:.2f} MB/s, on {len(sample):,} files"
        yield _faster("Full parse on one core, against python-hcl2", 10, our_rate / their_rate, measured)
    else:
        yield Row("Full parse on one core", "", "", "python-hcl2 is not installed", Verdict.SKIPPED)
    commands = [_parse(bench, "tfmend", bench.files), replace(_fmt(bench.corpus), cores=1)]
    ours, theirs = race(commands, min(bench.repeats, 2))
    work = "Full parse on one core, against `terraform fmt`"
    yield _faster(work, 1, theirs.wall / ours.wall, f"{ours} and {theirs}")


def start_up(bench: Bench) -> Iterator[Row]:
    folder = bench.folder_with(SMALL_MODULE)
    baseline = Command([sys.executable, "-c", "import typer, lark"], folder)
    commands = [tfmend(folder, "check", *more, exits=(1,)) for more in ((), ("--output-format", "json"))]
    plain, with_option, theirs = race([*commands, baseline], bench.repeats * _SHORT_RUNS)

    def figures(ours: Measurement) -> tuple[str, str]:
        return f"{ours.wall / theirs.wall:.2f}x", f"{ours.wall * 1000:.0f} and {theirs.wall * 1000:.0f} ms"

    work = "`tfmend check` on a small module with fixes, against `import typer, lark`"
    yield Row(work, "at most 1.5x the time", *figures(plain), Verdict.of(plain.wall <= 1.5 * theirs.wall))
    yield Row("The same with an option, which loads typer", "", *figures(with_option), Verdict.NO_TARGET)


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


def _faster(work: str, target: int, ratio: float, measured: str) -> Row:
    # Rounded down, so that a miss never shows as the target.
    figure = f"{math.floor(ratio * 10) / 10:.1f}x"
    return Row(work, f"at least {target}x as fast", figure, measured, Verdict.of(ratio >= target))
