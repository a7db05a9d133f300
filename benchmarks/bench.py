"""What every row is measured with, and what it gives."""

import compileall
import math
import os
import platform
import sys
import tempfile
from collections.abc import Mapping
from enum import StrEnum
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import codemod
import transforms
from benchmarks.processes import CORES, Command, Failure, Measurement


class Verdict(StrEnum):
    MET = "met"
    MISSED = "**missed**"
    SKIPPED = "skipped"
    FAILED = "**failed**"

    @classmethod
    def of(cls, met: bool) -> "Verdict":
        return cls.MET if met else cls.MISSED


class Row(NamedTuple):
    work: str
    target: str
    figure: str
    measured: str
    verdict: Verdict

    # Both round against tfmend, so that a miss never shows as the target.
    @classmethod
    def at_least(cls, work: str, floor: float, speed_up: float, measured: str) -> "Row":
        figure = f"{math.floor(speed_up * 10) / 10:.1f}x"
        return cls(work, f"at least {floor}x as fast", figure, measured, Verdict.of(speed_up >= floor))

    @classmethod
    def at_most(cls, work: str, ceiling: float, ratio: float, measured: str) -> "Row":
        figure = f"{math.ceil(ratio * 10) / 10:.1f}x"
        return cls(work, f"at most {ceiling}x the time", figure, measured, Verdict.of(ratio <= ceiling))


class Bench:
    def __init__(self, corpus: Path, scratch: Path, repeats: int, scale: float) -> None:
        self.corpus = corpus
        self.scratch = scratch
        self.repeats = repeats
        self.scale = scale
        # pip has done so for the peers, and an editable install may never get to.
        for package in (codemod, transforms):
            compileall.compile_dir(package.__path__[0], quiet=2)

    @cached_property
    def files(self) -> list[Path]:
        """Those that `terraform fmt` reads."""
        found = (path for suffix in ("tf", "tfvars") for path in self.corpus.rglob(f"*.{suffix}"))
        return sorted(path for path in found if path.is_file() and not self._is_hidden(path))

    def describe_corpus(self) -> str:
        return f"Corpus: {len(self.files):,} files, {megabytes(self.files):.1f} MB."

    def folder_with(self, files: Mapping[str, str]) -> Path:
        return write_tree(Path(tempfile.mkdtemp(dir=self.scratch)), files)

    def _is_hidden(self, path: Path) -> bool:
        return any(part.startswith(".") for part in path.relative_to(self.corpus).parts)


def tfmend(folder: Path, *arguments: str, exits: tuple[int, ...] = (0, 1, 2)) -> Command:
    """Real repositories hold a few broken files, and so end with 2."""
    return Command([Path(sys.executable).with_name("tfmend"), *arguments], folder, exits)


def require_findings(run: Measurement) -> None:
    """Exit code 2 may also mean that nothing was checked."""
    if not run.output:
        raise Failure("tfmend reported nothing")


def write_tree(folder: Path, files: Mapping[str, str]) -> Path:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")
    return folder


def megabytes(files: list[Path]) -> float:
    return sum(path.stat().st_size for path in files) / 1e6


def describe_machine() -> str:
    return (
        f"Python {sys.version} on {platform.system()} {platform.machine()}, "
        f"{min(CORES, os.cpu_count() or 1)} cores, load {os.getloadavg()[0]:.1f} at the start."
    )
