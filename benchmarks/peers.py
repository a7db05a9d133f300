"""The programs that tfmend is measured against."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import programs

CHECKOV_VERSION = "3.4.5"


class Missing(Exception):
    """A peer is not there, and cannot be installed."""


def terraform() -> Path:
    try:
        return programs.require("terraform")
    except (pytest.skip.Exception, pytest.fail.Exception) as error:
        raise Missing(error.msg) from None


def checkov() -> Path:
    """It pins many packages, so it gets an environment of its own."""
    home = programs.cache_folder() / f"checkov-{CHECKOV_VERSION}"
    finished = home / "installed"
    if not finished.exists():
        print(f"Installing checkov in {home}", file=sys.stderr)
        install = [home / "bin" / "python", "-m", "pip", "install", "--quiet", f"checkov=={CHECKOV_VERSION}"]
        for command in ([sys.executable, "-m", "venv", "--clear", home], install):
            done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
            if done.returncode:
                raise Missing(f"checkov could not be installed: {done.stderr[-200:]}")
        finished.touch()
    return home / "bin" / "checkov"
