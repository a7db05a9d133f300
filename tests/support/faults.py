"""Configurations for the real rules, and a way to run the real command under a cap."""

import os
import subprocess
import sys

import pytest

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX limits, signals and special files")

MEMORY_CAP = 512 * 2**20
CPU_SECONDS_CAP = 20

_PROGRAM = """
import resource, sys
resource.setrlimit(resource.RLIMIT_AS, ({memory}, {memory}))
resource.setrlimit(resource.RLIMIT_CPU, ({seconds}, {seconds}))
from codemod.cli import main
{setup}
sys.exit(main())
"""


def cluster(version='"1.25.6"', extra=""):
    """`kubernetes-version-pin` shortens its version, wherever that is defined."""
    return (
        'resource "azurerm_kubernetes_cluster" "main" {\n'
        '  automatic_upgrade_channel = "patch"\n'
        f"  kubernetes_version        = {version}\n{extra}}}\n"
    )


def write(folder, files):
    (folder / ".git").mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode("utf-8"))


def tree(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def command(*arguments, setup=""):
    program = _PROGRAM.format(memory=MEMORY_CAP, seconds=CPU_SECONDS_CAP, setup=setup)
    return [sys.executable, "-c", program, *arguments]


def run_capped(folder, *arguments, setup="", **options):
    result = subprocess.run(
        command(*arguments, setup=setup),
        cwd=folder,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="surrogateescape",
        timeout=10 * CPU_SECONDS_CAP,
        **options,
    )
    for sign in ("Traceback", "Internal error", "MemoryError", "RecursionError"):
        assert sign not in result.stdout + result.stderr, result.stderr[-2000:]
    return result
