"""The changes as a patch: exact bytes for `git apply`, or safe and coloured for a terminal."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from codemod.edit import unified_diff
from codemod.engine import FileChange, relative
from codemod.git import repository_of
from codemod.report.display import Ansi, View, join_lines

_STYLES = {"+": Ansi.GREEN, "-": Ansi.RED, "@": Ansi.CYAN, "\\": Ansi.DIM}


def render_patch(changes: Iterable[FileChange], base: Path) -> bytes:
    """A patch that applies in `base`."""
    return b"".join(
        unified_diff(relative(change.path, base), change.before, change.after) for change in changes
    )


def patch_base(changes: Sequence[FileChange], preferred: Path) -> Path:
    """The folder to apply a patch in. Git refuses names that lead out of it."""
    if all(change.path.is_relative_to(preferred) for change in changes):
        return preferred
    try:
        shared = Path(os.path.commonpath([change.path.parent for change in changes]))
    except ValueError:  # Several drives.
        return preferred
    return repository_of(shared) or shared


def show_patch(patch: bytes, view: View) -> str:
    lines = patch.decode("utf-8", "surrogateescape").split("\n")[:-1]
    return join_lines(paint_diff_line(line.removesuffix("\r"), view) for line in lines)


def paint_diff_line(line: str, view: View) -> str:
    style = Ansi.BOLD if line.startswith(("--- ", "+++ ")) else _STYLES.get(line[:1])
    return view.paint(line, style) if style else view.paint(line)
