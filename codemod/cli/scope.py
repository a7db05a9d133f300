"""The options that leave old findings out: `--since` and `--baseline`."""

import sys
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from codemod.cli.inputs import RunInputs, load_inputs
from codemod.cli.options import PathCommand
from codemod.cli.output import view_for, write_stderr
from codemod.discovery import real_path
from codemod.discovery.tree import is_within
from codemod.engine import ExitCode
from codemod.engine.paths import refuse_inputs
from codemod.errors import UsageError
from codemod.git import repository_of
from codemod.report import printable, render_diagnostics
from codemod.report.display import plural

if TYPE_CHECKING:
    from codemod.engine.baseline import Baseline


@dataclass(kw_only=True, init=False, eq=False, repr=False)
class ScopedCommand(PathCommand):
    since: Annotated[
        str | None,
        Option(
            "--since",
            metavar="REV",
            help="Check only the root modules that the changes since this git revision reach.",
        ),
    ] = None
    baseline: Annotated[
        Path | None,
        Option("--baseline", metavar="FILE", help="Neither report nor fix the findings in this file."),
    ] = None

    def inputs(self) -> RunInputs:
        """Raises UsageError."""
        if self.since is not None and not self.since.strip():
            raise UsageError("--since needs a git revision, such as origin/main.")
        inputs = load_inputs(self)
        known = self._read_baseline(self.baseline, inputs) if self.baseline else None
        return inputs._replace(settings=replace(inputs.settings, since=self.since, baseline=known))

    def record_findings(self) -> int:
        """Write the baseline. Raises UsageError."""
        if not self.baseline:
            raise UsageError("--write-baseline needs --baseline FILE.")
        if self.since is not None:
            raise UsageError("--write-baseline records all findings, so it cannot go with --since.")
        inputs = load_inputs(self)
        known = self._read_baseline(self.baseline, inputs, may_be_new=True)
        outcome = inputs.run()
        write_stderr(render_diagnostics(outcome, view_for(sys.stderr)))
        if outcome.errors:
            raise UsageError(f"{self.baseline} was not written, since the errors may hide findings.")
        rules, starts = {rule.name for rule in outcome.rules}, list(map(real_path, inputs.paths))
        known.updated(
            outcome.findings,
            lambda rule, path: rule in rules and any(is_within(real_path(path), start) for start in starts),
        ).write()
        write_stderr(
            f"Wrote {plural(len(outcome.findings), 'finding')} to {printable(str(self.baseline))}.\n"
        )
        return ExitCode.CLEAN

    def _read_baseline(self, file: Path, inputs: RunInputs, *, may_be_new: bool = False) -> "Baseline":
        from codemod.engine.baseline import Baseline

        refuse_inputs(self.output_file, [file])
        base = repository_of(real_path(inputs.paths[0])) or real_path(file.parent)
        return Baseline.read(file, base, may_be_new=may_be_new)
