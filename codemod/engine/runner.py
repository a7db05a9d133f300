"""Runs the rules over every project under PATH."""

from collections.abc import Callable, Collection, Sequence
from pathlib import Path

from codemod.engine.results import FileChange, FindingKey, Outcome, ReportedFinding
from codemod.engine.settings import Settings
from codemod.engine.transform import Transform
from codemod.plan.model import Plan

Ask = Callable[[ReportedFinding, Sequence[FileChange]], bool]


def run(
    paths: Sequence[Path],
    settings: Settings,
    *,
    plans: Sequence[tuple[Path | None, Plan]] = (),
    transforms: Sequence[Transform] | None = None,
    accept: Collection[FindingKey] | Ask | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Outcome:
    """Find and fix in memory. `write` puts the outcome on disk.

    `transforms` run in place of the installed rules. `accept` narrows the fixes that the settings admit:
    to a set of keys, or by asking about each one. `progress` hears how many projects of how many are done.
    """
    raise NotImplementedError
