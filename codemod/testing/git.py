"""Runs git in a scratch folder."""

import os
import subprocess
from pathlib import Path

_TIMEOUT_SECONDS = 120
_AUTHOR = ("-c", "user.name=Test", "-c", "user.email=test@example.invalid")


def git(folder: Path, *arguments: str, stdin: bytes = b"") -> None:
    """Neither a surrounding repository nor the user's settings have a say."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    environment |= {
        "GIT_CEILING_DIRECTORIES": str(folder.parent),
        "GIT_CONFIG_GLOBAL": os.devnull,
        "GIT_CONFIG_NOSYSTEM": "1",
    }
    result = subprocess.run(
        ["git", *_AUTHOR, *arguments],
        input=stdin,
        cwd=folder,
        env=environment,
        capture_output=True,
        timeout=_TIMEOUT_SECONDS,
    )
    if result.returncode:
        raise AssertionError(f"`git {arguments[0]}` fails:\n{result.stderr.decode('utf-8', 'replace')}")


def commit_all(folder: Path) -> None:
    """Make the folder a repository whose HEAD holds its files."""
    git(folder, "init", "--quiet", "--template=")
    git(folder, "add", "--all")
    git(folder, "commit", "--quiet", "--allow-empty", "--message", "Apply")
