"""Each run is a process with a small address space."""

import sys

import pytest

from codemod.errors import OUT_OF_MEMORY, is_out_of_memory
from tests.cli.test_streams import start
from tests.support.toy_rules import SMALL

LIMIT = """
import resource
resource.setrlimit(resource.RLIMIT_AS, (250 << 20, 250 << 20))
"""
HOARD = """
def hoard(block, context):
    heap = []
    heap.append(heap)
    while True:
        heap.append([str(len(heap))] * 50)
toy_rules.install(builtins, toy_rules.Toy("hoard", hoard))
pool.BYTES_PER_WORKER = 1
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs RLIMIT_AS")
@pytest.mark.parametrize("jobs", ["1", "2"])
def test_it_is_one_line_and_nothing_is_written(repo, jobs):
    repo.write({"a/main.tf": SMALL, "b/main.tf": SMALL})
    with start(repo, "fix", "--jobs", jobs, setup=LIMIT + HOARD) as process:
        output = process.communicate(timeout=60)
    assert (process.returncode, *output) == (2, b"", f"error: {OUT_OF_MEMORY}\n".encode())
    assert (repo.root / "a/main.tf").read_text() == SMALL


def test_its_disguises_are_known():
    assert is_out_of_memory(RuntimeError("can't allocate lock"))
    assert not is_out_of_memory(RuntimeError("dictionary changed size"))
