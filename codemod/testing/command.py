"""Runs the command line in this process."""

import io
import sys
from contextlib import chdir
from dataclasses import dataclass
from pathlib import Path

from codemod.cli import main


@dataclass(frozen=True, slots=True)
class Result:
    exit_code: int
    stdout: bytes
    stderr: str

    @property
    def text(self) -> str:
        return self.stdout.decode("utf-8", "surrogateescape")


def run_tfmend(folder: Path, *arguments: str | Path, stdin: bytes = b"") -> Result:
    """Run `tfmend` in a folder, as if its three streams were pipes."""
    buffers = (io.BytesIO(stdin), io.BytesIO(), io.BytesIO())
    streams = [io.TextIOWrapper(buffer, "utf-8", newline="", write_through=True) for buffer in buffers]
    saved = sys.stdin, sys.stdout, sys.stderr
    sys.stdin, sys.stdout, sys.stderr = streams
    try:
        with chdir(folder):
            exit_code = main([str(argument) for argument in arguments])
    finally:
        sys.stdin, sys.stdout, sys.stderr = saved
    return Result(exit_code, buffers[1].getvalue(), buffers[2].getvalue().decode("utf-8"))
