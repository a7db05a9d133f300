"""The commands `rules` and `explain`."""

import sys
from pathlib import Path
from typing import Annotated

from codemod.cli.options import Argument, Config, Option, OutputFile, check_output_file, check_output_format
from codemod.cli.streams import results_stream, view_for, write_results, write_stderr, write_stdout
from codemod.engine import ExitCode, Outcome, Overrides, Registry, available, find_transform, load_settings
from codemod.engine.paths import refuse_inputs
from codemod.report import render_diagnostics

ListFormat = Annotated[str, Option("--output-format", metavar="FORMAT", help="text, json, markdown.")]


def rules(output_format: ListFormat = "text", output_file: OutputFile = None, config: Config = None) -> int:
    """List the rules, the harmful first."""
    from codemod.report.reference import RULE_FORMATS

    check_output_format(output_format, RULE_FORMATS)
    check_output_file(output_file)
    refuse_inputs(output_file, [config])
    registry = _registry(config)
    view = view_for(results_stream(output_file))
    write_results(RULE_FORMATS[output_format](registry.transforms.values(), view), output_file)
    return _report_errors(registry)


def explain(rule: Annotated[str, Argument(metavar="RULE")], config: Config = None) -> int:
    """Show a rule's cause, edit, effect, example and upstream link."""
    from codemod.report.reference import render_explanation

    registry = _registry(config)
    write_stdout(render_explanation(find_transform(rule, registry), view_for(sys.stdout)))
    return _report_errors(registry)


def _registry(config: Path | None) -> Registry:
    return available(load_settings([Path()], Overrides(config=config)))


def _report_errors(registry: Registry) -> int:
    write_stderr(render_diagnostics(Outcome(errors=registry.errors), view_for(sys.stderr)))
    return ExitCode.ERROR if registry.errors else ExitCode.CLEAN
