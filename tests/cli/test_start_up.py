import random
import subprocess
import sys

import pytest

from benchmarks.bench import write_tree
from benchmarks.corpus import SMALL_MODULE
from tests.support.toy_rules import GROWN, SMALL

# Each takes a noticeable part of a short run, and serves another command, option or input.
UNNEEDED = {
    "codemod.adopt",
    "codemod.bot",
    "codemod.cli.verifying",
    "codemod.edit.writer",
    "codemod.rules.toml_rules",
    "codemod.engine.plans.account",
    "codemod.terraform.functions.strings",
    "codemod.verify",
    "concurrent.futures",
    "decimal",
    "httpx",
    "importlib.metadata",
    "lark",
    "multiprocessing",
    "pathspec",
    "pydantic",
    "re2",
    "rich",
    "tomllib",
}


@pytest.mark.parametrize(("words", "needs_typer"), [([], False), (["main.tf"], False), (["--strict"], True)])
def test_a_check_loads_only_what_it_needs(tmp_path, words, needs_typer):
    write_tree(tmp_path, SMALL_MODULE)
    code = "import sys, codemod.cli; print(codemod.cli.main(), *sys.modules)"
    command = [sys.executable, "-c", code, "check", *words]
    output = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout
    exit_code, *loaded = output.splitlines()[-1].split()
    assert exit_code == "1"
    assert UNNEEDED.intersection(loaded) == set()
    assert ("typer" in loaded) == needs_typer


@pytest.mark.parametrize("command", ["check", "diff", "fix"])
def test_paths_alone_give_what_they_give_through_typer(repo, command):
    files = {"a/main.tf": SMALL, "a b/main.tf": SMALL, "check/main.tf": GROWN, "x=y/main.tf": "{"}
    words = [".", "a", "a/", "./a/main.tf", "a b", "a/../check", "check", "x=y", "missing", "", "*"]
    chance = random.Random(0)
    for _ in range(20):
        paths = chance.choices(words, k=chance.randint(0, 3))
        results = []
        for arguments in (paths, ["--", *paths]):
            repo.write(files)
            results.append((repo.run(command, *arguments), (repo.root / "a/main.tf").read_bytes()))
        assert results[0] == results[1], paths
