"""Runs `tfmend pr --org` twice over many repositories on a real Gitea on loopback.

python -m benchmarks.fleet [--repositories 50] [--jobs N]

A proxy in front of Gitea counts the calls. It fails unless the first run opens every request and the
second makes no write.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from tests.bot.configurations import TWO_FIXES
from tests.bot.forges.gitea import Gitea, running_gitea
from tests.support.programs import require

OWNER = "fleet"
REQUESTS_EACH = 2


@dataclass(frozen=True)
class Run:
    seconds: float
    own_cpu: float
    api_reads: int
    api_writes: int
    pushes: int
    totals: dict[str, int]


def populate(gitea: Gitea, count: int) -> None:
    # The first makes the organisation.
    gitea.create("infra-0", TWO_FIXES, OWNER)
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda number: gitea.create(f"infra-{number}", TWO_FIXES, OWNER), range(1, count)))


def measure(gitea: Gitea, jobs: int) -> Run:
    gitea.front.reset()
    command = [sys.executable, "-m", "codemod", "pr", "--api-url", gitea.api_url, "--org", OWNER]
    start, before = time.perf_counter(), os.times()
    done = subprocess.run(
        [*command, f"--jobs={jobs}", "--output-format=json"],
        env={**os.environ, "TFMEND_TOKEN": gitea.token},
        stdout=subprocess.PIPE,
        check=True,
    )
    seconds, after = time.perf_counter() - start, os.times()
    api = [call for call in gitea.front.calls if not call.is_git]
    return Run(
        seconds=seconds,
        own_cpu=after.children_user + after.children_system - before.children_user - before.children_system,
        api_reads=sum(not call.is_write for call in api),
        api_writes=sum(call.is_write for call in api),
        pushes=sum(call.is_git and call.is_write for call in gitea.front.calls),
        totals=json.loads(done.stdout)["totals"],
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repositories", type=int, default=50)
    parser.add_argument("--jobs", type=int, default=os.cpu_count() or 1)
    options = parser.parse_args()
    with running_gitea(require("gitea")) as gitea:
        populate(gitea, options.repositories)
        first, second = (measure(gitea, options.jobs) for _ in range(2))
    print(
        "| Run | Wall time | CPU of tfmend and git | API reads | API writes | Pushes | Opened | Unchanged |"
    )
    print("| --- " * 8 + "|")
    for name, run in (("First", first), ("Second", second)):
        counts = (run.api_reads, run.api_writes, run.pushes, run.totals["open"], run.totals["unchanged"])
        print(f"| {name} | {run.seconds:.0f} s | {run.own_cpu:.0f} s | {' | '.join(map(str, counts))} |")
    print(f"The second run takes {second.seconds / first.seconds:.2f} of the time of the first.")
    expected = REQUESTS_EACH * options.repositories
    settled = first.totals["open"] == second.totals["unchanged"] == expected
    return 0 if settled and not (second.api_writes or second.pushes) else 1


if __name__ == "__main__":
    sys.exit(main())
