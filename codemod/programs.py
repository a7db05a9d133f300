"""Finds Terraform and OpenTofu, and runs a program so that it never outlives the call."""

import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

GRACE_SECONDS = 30.0


def run_command(
    command: Sequence[str], folder: Path, environment: Mapping[str, str], timeout: float
) -> subprocess.CompletedProcess[bytes]:
    """Raises OSError if it cannot start. On TimeoutExpired or an interrupt, it has ended first."""
    process = subprocess.Popen(
        command,
        cwd=folder,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        # Out of the terminal's reach: Ctrl-C and our own interrupt would make two, and the second aborts.
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )
    with process:
        try:
            stdout, stderr = process.communicate(timeout=timeout)
        except BaseException:
            _stop(process)
            raise
    return subprocess.CompletedProcess(command, process.returncode, stdout, stderr)


def _stop(process: subprocess.Popen[bytes]) -> None:
    try:
        with suppress(OSError, subprocess.TimeoutExpired):
            _signal(process, gently=True)
            process.communicate(timeout=GRACE_SECONDS)
    finally:
        with suppress(OSError):
            _signal(process, gently=False)
        process.wait()


def _signal(process: subprocess.Popen[bytes], *, gently: bool) -> None:
    """Signal the whole group: the program may be a version manager's wrapper, and it has providers."""
    if sys.platform == "win32":
        process.send_signal(signal.CTRL_BREAK_EVENT if gently else signal.SIGTERM)
    else:
        os.killpg(process.pid, signal.SIGINT if gently else signal.SIGKILL)


def find_terraform(chosen: Path | None, environment: Mapping[str, str]) -> list[Path]:
    """The chosen one, or whichever of terraform and tofu there are, in that order."""
    names = [str(chosen)] if chosen else ["terraform", "tofu"]
    # Path("./tofu") has lost its "./".
    if chosen and chosen.is_file():
        names = [str(chosen.absolute())]
    found = [shutil.which(name, path=environment.get("PATH", os.defpath)) for name in names]
    return [Path(program).absolute() for program in found if program]
