"""Starts git. Each caller chooses the environment, and says what an exit code means."""

import os
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path


class GitError(Exception):
    """git could not be run, or could not do what was asked."""


def repository_of(path: Path) -> Path | None:
    """The top of the work tree that holds a real path."""
    return next((folder for folder in (path, *path.parents) if os.path.lexists(folder / ".git")), None)


def run_git(
    folder: Path,
    arguments: Sequence[str],
    environment: Mapping[str, str],
    data: bytes = b"",
    minutes: int = 2,
) -> subprocess.CompletedProcess[bytes]:
    """`data` is its input. Raises GitError unless git runs to its end within `minutes`."""
    if (program := shutil.which("git")) is None:
        raise GitError("git is not on PATH")
    # Absolute, so that a relative entry of PATH cannot find the repository's own file.
    command = [str(Path(program).absolute()), *arguments]
    try:
        return subprocess.run(
            command, cwd=folder, env=environment, input=data, capture_output=True, timeout=minutes * 60
        )
    except subprocess.TimeoutExpired:
        raise GitError(f"git did not finish in {minutes} minutes") from None
    except (OSError, ValueError) as error:
        raise GitError(f"git could not be started: {error}") from None
