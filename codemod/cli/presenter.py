"""Shows an outcome: the results on stdout or in a file, and the rest on stderr."""

import sys
from dataclasses import replace
from typing import TextIO

from codemod.cli.options import ReportOptions, check_output_file
from codemod.cli.rerun import Rerun
from codemod.cli.streams import is_terminal, results_stream, view_for, write_results, write_stderr
from codemod.engine import Outcome, Settings
from codemod.report import (
    View,
    patch_base,
    render_diagnostics,
    render_patch,
    render_remedies,
    render_summary,
    renderer,
    show_patch,
)


class Presenter:
    """Make one before the run: it refuses wrong options while nothing has been done."""

    def __init__(self, options: ReportOptions, rerun: Rerun) -> None:
        self._rerun = rerun
        self._adopting = rerun.command == "adopt"
        self._options = options
        self._render = renderer(options.output_format)
        self._stream = results_stream(options.output_file)
        check_output_file(options.output_file)

    def findings(self, outcome: Outcome, settings: Settings, *, written: bool = False) -> int:
        """Show the findings in the chosen format, and return the exit code."""
        try:
            write_results(self._render(outcome, self._view(self._stream, written)), self._options.output_file)
        finally:
            self._summarise(outcome, settings, written=written, findings_shown=not self._options.statistics)
        return outcome.exit_code(written=written, strict=self._options.strict)

    def adopted(self, outcome: Outcome, settings: Settings) -> int:
        """As text, the account says all that there is to say of what was written."""
        if self._options.output_format != "text":
            return self.findings(outcome, settings, written=True)
        self._summarise(outcome, settings, written=True, findings_shown=False)
        return outcome.exit_code(written=True, strict=self._options.strict)

    def patch(self, outcome: Outcome, settings: Settings) -> int:
        """Show the patch, or the findings if another format than text was chosen. Returns the exit code."""
        if self._options.output_format != "text":
            return self.findings(outcome, settings)
        view = self._view(self._stream)
        base = patch_base(outcome.changes, view.base)
        if base != view.base:
            outcome = replace(
                outcome, notes=(f"Apply the patch in the folder {view.path(base)}", *outcome.notes)
            )
        patch = render_patch(outcome.changes, base)
        write_results(
            show_patch(patch, view) if is_terminal(self._stream) else patch, self._options.output_file
        )
        if self._options.statistics:
            write_stderr(self._render(outcome, self._view(sys.stderr)))
        self._summarise(outcome, settings, written=False, findings_shown=False)
        return outcome.exit_code(written=False, strict=self._options.strict)

    def _view(self, stream: TextIO | None, written: bool = False) -> View:
        options = self._options
        return replace(
            view_for(stream), verbose=options.verbose, statistics=options.statistics, written=written
        )

    def _summarise(
        self, outcome: Outcome, settings: Settings, *, written: bool, findings_shown: bool
    ) -> None:
        view = self._view(sys.stderr, written)
        gap = (
            "\n"
            if is_terminal(self._stream) and (outcome.findings if findings_shown else outcome.changes)
            else ""
        )
        summary = render_summary(
            outcome, view, unsafe_fixes=settings.unsafe_fixes, findings_shown=findings_shown
        )
        if outcome.plan_roots or self._adopting:
            from codemod.report.plan_summary import render_account, render_adoption_summary

            account = render_account(outcome, view, adopting=self._adopting)
            summary = account + (render_adoption_summary(outcome, view) if self._adopting else summary)
        if not settings.unsafe_fixes:
            summary += render_remedies(outcome, view, self._rerun.spelt)
        write_stderr(gap + render_diagnostics(outcome, view) + summary)
