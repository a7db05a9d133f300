"""From the command line to a run of the engine."""

import os
import sys
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from codemod.cli.options import InputOptions, PathCommand
from codemod.cli.output import progress_bar
from codemod.engine import Ask, Outcome, Settings, is_folder, load_settings, run
from codemod.engine.paths import refuse_inputs
from codemod.errors import UsageError
from codemod.plan import Plan, PlanError

STDIN = "-"


class RunInputs(NamedTuple):
    paths: Sequence[Path]
    settings: Settings
    plans: Sequence[tuple[Path | None, Plan]]

    def run(self, ask: Ask | None = None) -> Outcome:
        if ask:
            return run(self.paths, self.settings, plans=self.plans, accept=ask)
        with progress_bar() as progress:
            return run(self.paths, self.settings, plans=self.plans, progress=progress)


def load_inputs(command: PathCommand, *, unchanged: bool = False) -> RunInputs:
    """`unchanged` keeps the resources that a plan leaves alone. Raises UsageError."""
    paths = command.paths or [Path()]
    settings = replace(load_settings(paths, command.overrides()), output_file=command.output_file)
    if settings.fetching:
        bar = partial(progress_bar, "Fetching modules")
        settings = replace(settings, fetching=replace(settings.fetching, progress=bar))
    refuse_inputs(command.output_file, [settings.source, *named_files(command)])
    return RunInputs(
        paths, settings, load_plans(map(_with_local_root, command.plans or ()), unchanged=unchanged)
    )


def named_files(options: InputOptions) -> list[Path | None]:
    """The files that the options name. Stdin may be a file too."""
    sources = (split_plan_argument(plan)[1] for plan in options.plans or ())
    plans = (Path("/dev/stdin" if source == STDIN else source) for source in sources)
    return [options.config, *(options.var_files or ()), *plans]


def load_plans(
    requests: Iterable[tuple[Path | None, str]], *, unchanged: bool = False
) -> list[tuple[Path | None, Plan]]:
    """For each root and source, the root and the plan. A source is read once. Raises UsageError."""
    unique = dict.fromkeys(requests)
    plans = {source: _read(source, unchanged) for source in dict.fromkeys(source for _, source in unique)}
    return [(root, plans[source]) for root, source in unique]


def split_plan_argument(argument: str) -> tuple[Path | None, str]:
    """The root and the source of FILE, ROOT=FILE or "-". A file's own name may hold an equals sign."""
    root, equals, source = argument.partition("=")
    return (Path(root), source) if equals and not os.path.lexists(argument) else (None, argument)


def _with_local_root(argument: str) -> tuple[Path | None, str]:
    root, source = split_plan_argument(argument)
    if root is None:
        return None, source
    typed = argument.partition("=")[0]
    if not is_folder(typed):
        raise UsageError(f'--plan {argument}: there is no such file, and "{typed}" is not a folder.')
    return root.resolve(), source


def _read(source: str, unchanged: bool) -> Plan:
    from codemod.plan.reading import MAX_PLAN_BYTES, parse_plan, read_plan

    try:
        if source != STDIN:
            return read_plan(Path(source), unchanged=unchanged)
        if sys.stdin is None or sys.stdin.isatty():
            raise UsageError("--plan - reads stdin, and nothing is piped into it.")
        return parse_plan(sys.stdin.buffer.read(MAX_PLAN_BYTES + 1), "stdin", unchanged=unchanged)
    except PlanError as error:
        raise UsageError(str(error)) from error
