"""Patterns in the manner of .gitignore."""

import fnmatch
import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from codemod.terraform.discovery.tree import is_within, steps_from

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec


class PatternList:
    """The lines of one .gitignore, or of one `exclude` setting, and the folder that they start from."""

    def __init__(self, base: Path, lines: Iterable[str]) -> None:
        self._base = base
        self._lines = [line for line in lines if line.strip() and not line.startswith("#")]

    def verdict(self, path: Path, is_folder: bool) -> bool | None:
        """True if the last pattern that names `path` drops it, False if it keeps it, None if none does.

        The folders above `path` are the caller's to ask about.
        """
        if not self._may_name.match(path.name) or not is_within(path.parent, self._base):
            return None
        relative = "/".join(steps_from(self._base, path))
        return self._spec.check_file(relative + "/" * is_folder).include

    @cached_property
    def _may_name(self) -> re.Pattern[str]:
        # Most names match no pattern's last step, and then pathspec need not even be imported.
        return re.compile("|".join(map(_last_step, self._lines)) or "(?!)")

    @cached_property
    def _spec(self) -> "GitIgnoreSpec":
        from pathspec import GitIgnoreSpec

        patterns = []
        for line in self._lines:
            try:
                patterns += GitIgnoreSpec.from_lines([line]).patterns
            except (ValueError, re.error):
                continue  # For git too, a malformed pattern matches nothing.
        return GitIgnoreSpec(patterns)


def _last_step(line: str) -> str:
    """A regular expression for at least every name that the pattern can end in."""
    step = line.removeprefix("!").rstrip().rstrip("/").rpartition("/")[2]
    step = re.sub(r"\[\w+\]", "?", step)
    return fnmatch.translate(re.sub(r"[\[\\].*", "*", step))


def dropped(lists: Sequence[PatternList], path: Path, is_folder: bool) -> bool:
    """Whether the last list that has a verdict on `path` drops it."""
    for patterns in reversed(lists):
        if (verdict := patterns.verdict(path, is_folder)) is not None:
            return verdict
    return False
