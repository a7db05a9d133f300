"""The commands `rules` and `explain`."""

import sys
from dataclasses import dataclass
from typing import Annotated

from typer import Argument

from codemod.cli.options import (
    Command,
    Config,
    OutputFile,
    check_output_file,
    check_output_format,
    complete_rule,
    format_option,
    known_rules,
)
from codemod.cli.output import results_stream, view_for, write_results, write_stderr, write_stdout
from codemod.engine import ExitCode, Outcome, Registry, find_transform
from codemod.engine.paths import refuse_inputs
from codemod.report import render_diagnostics
from codemod.report.reference import RULE_FORMATS, render_explanation


@dataclass(kw_only=True, eq=False, repr=False)
class RulesCommand(Command):
    """List the rules, the harmful first."""

    output_format: Annotated[str, format_option(RULE_FORMATS)] = "text"
    output_file: OutputFile = None
    config: Config = None

    def run(self) -> int:
        check_output_format(self.output_format, RULE_FORMATS)
        check_output_file(self.output_file)
        refuse_inputs(self.output_file, [self.config])
        registry = known_rules(self.config)
        view = view_for(results_stream(self.output_file))
        write_results(RULE_FORMATS[self.output_format](registry.transforms.values(), view), self.output_file)
        return _report_errors(registry)


@dataclass(kw_only=True, eq=False, repr=False)
class ExplainCommand(Command):
    """Show a rule's cause, edit, effect, example and upstream link."""

    rule: Annotated[str, Argument(metavar="RULE", autocompletion=complete_rule)]
    config: Config = None

    def run(self) -> int:
        registry = known_rules(self.config)
        write_stdout(render_explanation(find_transform(self.rule, registry), view_for(sys.stdout)))
        return _report_errors(registry)


def _report_errors(registry: Registry) -> int:
    write_stderr(render_diagnostics(Outcome(errors=registry.errors), view_for(sys.stderr)))
    return ExitCode.ERROR if registry.errors else ExitCode.CLEAN
