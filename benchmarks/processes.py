"""Runs a command, and measures it."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

# A process inherits its parent's peak memory, so the parent has to be a small one.
_LAUNCHER = """
import json, os, sys, time
report, cores, *command = sys.argv[1:]
if hasattr(os, "sched_setaffinity"):
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[: int(cores)])
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(command[0], command, os.environ), 0)
wall = time.perf_counter() - start
peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
with open(report, "w", encoding="utf-8") as file:
    json.dump([os.waitstatus_to_exitcode(status), wall, usage.ru_utime + usage.ru_stime, peak], file)
"""
_OFFLINE = {"CHECKPOINT_DISABLE": "1"}

CORES = 2


class Failure(Exception):
    """A command did not do the work that was to be timed."""


@dataclass(frozen=True)
class Measurement:
    wall: float
    cpu: float
    # Of the largest process.
    megabytes: float
    output: bytes

    def __str__(self) -> str:
        return f"{self.wall:.2f} s ({self.cpu:.2f} s CPU)"


@dataclass(frozen=True)
class Command:
    words: Sequence[str | Path]
    folder: Path
    exits: Collection[int] = (0,)
    cores: int = CORES

    def measure(self) -> Measurement:
        with tempfile.NamedTemporaryFile() as report:
            done = subprocess.run(
                [sys.executable, "-S", "-c", _LAUNCHER, report.name, str(self.cores), *self.words],
                cwd=self.folder,
                env=os.environ | _OFFLINE,
                stdin=subprocess.DEVNULL,
                capture_output=True,
            )
            status, *figures = json.loads(report.read() or b"[null]")
        if status not in self.exits or b"Traceback (most recent" in done.stderr:
            last_words = done.stderr.decode("utf-8", "replace")[-300:]
            raise Failure(f"{Path(self.words[0]).name} ended with {status}: {last_words}")
        wall, cpu, megabytes = figures
        return Measurement(wall, cpu, megabytes, done.stdout)


def race(commands: Sequence[Command], repeats: int) -> list[Measurement]:
    """The quickest run of each. They take turns, so that a busy moment hits them alike."""
    rounds = [[command.measure() for command in commands] for _ in range(repeats)]
    return [min(runs, key=lambda run: run.wall) for runs in zip(*rounds, strict=True)]
