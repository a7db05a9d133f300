import subprocess
import sys

from benchmarks.bench import write_tree
from benchmarks.corpus import SMALL_MODULE

# Each takes a noticeable part of a short run, and serves another command, option or input.
UNNEEDED = {
    "codemod.adopt",
    "codemod.bot",
    "codemod.cli.verifying",
    "codemod.engine.custom",
    "codemod.engine.plans.account",
    "codemod.terraform.library.strings",
    "codemod.verify",
    "concurrent.futures",
    "decimal",
    "httpx",
    "importlib.metadata",
    "lark",
    "multiprocessing",
    "pydantic",
    "re2",
    "rich",
    "tomllib",
}


def test_a_plain_check_loads_only_what_it_needs(tmp_path):
    write_tree(tmp_path, SMALL_MODULE)
    code = "import sys, codemod.cli; print(codemod.cli.main(['check', '--output-file', 'out']), *sys.modules)"
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True, check=True
    )
    exit_code, *loaded = done.stdout.split()
    assert exit_code == "1"
    assert UNNEEDED.intersection(loaded) == set()
