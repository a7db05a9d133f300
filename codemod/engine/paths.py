"""Paths as they are tested, and as they are shown."""

import os
from pathlib import Path

# Unlike Path's methods, these answer False for a name that is too long or a folder that is closed to us.
is_file, is_folder = os.path.isfile, os.path.isdir


def relative(path: Path, base: Path) -> str:
    """With forward slashes on every system."""
    above = len(base.parts)
    if above and path.parts[:above] == base.parts and ".." not in path.parts:
        return "/".join(path.parts[above:]) or "."
    try:
        return Path(os.path.relpath(path, base)).as_posix()
    except ValueError:  # Another drive.
        return path.as_posix()
