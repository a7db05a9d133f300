"""`--since` in a large estate, against a check of the one root module that has changed."""

import subprocess
from collections.abc import Iterator
from pathlib import Path

from benchmarks import blocks
from benchmarks.bench import Bench, Row, require_findings, tfmend, write_tree
from benchmarks.blocks import PATCH_VERSION, PROVIDER
from benchmarks.processes import race

_CLUSTER = blocks.variable("release") + blocks.cluster("main", "var.release")
_CALL = '\nmodule "cluster" {\n  source  = "../../modules/cluster"\n  release = var.release\n}\n'


def since(bench: Bench) -> Iterator[Row]:
    count = max(2, round(200 * bench.scale))
    layouts = {
        "that stand alone": ({}, _CLUSTER),
        "that share a module": ({"modules/cluster/main.tf": _CLUSTER}, blocks.variable("release") + _CALL),
    }
    for name, (files, code) in layouts.items():
        for number in range(count):
            files[f"roots/r{number}/main.tf"] = PROVIDER + code
            files[f"roots/r{number}/terraform.tfvars"] = f"release = {PATCH_VERSION}\n"
        folder = bench.folder_with(files)
        _commit(folder)
        write_tree(folder, {"roots/r1/terraform.tfvars": 'release = "1.30.2"\n'})
        _commit(folder)
        commands = [
            tfmend(folder, "check", "--since", "HEAD~1", exits=(1,)),
            tfmend(folder, "check", "roots/r1"),
        ]
        changed, one = race(commands, bench.repeats)
        require_findings(changed)
        work = f"`check --since` after a one-line change, in {count} root modules {name}"
        yield Row.at_most(work, 1.5, changed.wall / one.wall, f"{changed}; that root alone {one}")


def _commit(folder: Path) -> None:
    git = ["git", "-c", "user.name=bench", "-c", "user.email=bench@example.org", "-c", "commit.gpgsign=false"]
    for words in (["init"], ["add", "-A"], ["commit", "-m", "estate"]):
        subprocess.run([*git, *words], cwd=folder, check=True, capture_output=True)
