"""From the command line to what the engine takes."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

from codemod.cli.options import RunOptions
from codemod.cli.progress import progress_bar
from codemod.engine import Ask, Outcome, Settings, UsageError, is_folder, load_settings, run
from codemod.plan import MAX_PLAN_BYTES, Plan, PlanError, parse_plan, read_plan
from codemod.records import record

STDIN = "-"


@record
class Inputs:
    paths: Sequence[Path]
    settings: Settings
    plans: Sequence[tuple[Path | None, Plan]]

    def run(self, ask: Ask | None = None) -> Outcome:
        if ask:
            return run(self.paths, self.settings, plans=self.plans, accept=ask)
        with progress_bar() as progress:
            return run(self.paths, self.settings, plans=self.plans, progress=progress)


def load_inputs(paths: Sequence[Path] | None, options: RunOptions) -> Inputs:
    """Raises UsageError."""
    paths = paths or [Path()]
    return Inputs(paths, load_settings(paths, options.overrides()), load_plans(options.plans or ()))


def load_plans(arguments: Sequence[str]) -> list[tuple[Path | None, Plan]]:
    """Read each FILE, ROOT=FILE or "-". Raises UsageError."""
    requests = list(dict.fromkeys(map(split_plan_argument, arguments)))
    plans = {source: _read(source) for source in dict.fromkeys(source for _, source in requests)}
    return [(root, plans[source]) for root, source in requests]


def split_plan_argument(argument: str) -> tuple[Path | None, str]:
    root, equals, source = argument.partition("=")
    if not equals or os.path.lexists(argument):
        return None, argument
    if not is_folder(root):
        raise UsageError(f'--plan {argument}: there is no such file, and "{root}" is not a folder.')
    return Path(root).resolve(), source


def _read(source: str) -> Plan:
    try:
        if source != STDIN:
            return read_plan(Path(source))
        if sys.stdin is None or sys.stdin.isatty():
            raise UsageError("--plan - reads stdin, and nothing is piped into it.")
        return parse_plan(sys.stdin.buffer.read(MAX_PLAN_BYTES + 1), "stdin")
    except PlanError as error:
        raise UsageError(str(error)) from error
