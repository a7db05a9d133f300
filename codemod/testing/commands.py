"""Runs tfmend in this process, and git in a scratch folder."""

import io
import os
import sys
from contextlib import chdir
from dataclasses import dataclass
from pathlib import Path

from codemod.cli import main
from codemod.git import run_git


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


_AUTHOR = ("-c", "user.name=Test", "-c", "user.email=test@example.invalid")


def git(folder: Path, *arguments: str, stdin: bytes = b"") -> None:
    """Neither a surrounding repository nor the user's settings have a say."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    environment |= {
        "GIT_CEILING_DIRECTORIES": str(folder.parent),
        "GIT_CONFIG_GLOBAL": os.devnull,
        "GIT_CONFIG_NOSYSTEM": "1",
    }
    result = run_git(folder, [*_AUTHOR, *arguments], environment, stdin)
    if result.returncode:
        raise AssertionError(f"`git {arguments[0]}` fails:\n{result.stderr.decode('utf-8', 'replace')}")


def commit_all(folder: Path) -> None:
    """Make the folder a repository whose HEAD holds its files."""
    git(folder, "init", "--quiet", "--template=")
    git(folder, "add", "--all")
    git(folder, "commit", "--quiet", "--allow-empty", "--message", "Apply")
