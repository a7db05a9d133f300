"""The command `fix`."""

from typing import Annotated

from codemod.cli.inputs import STDIN, load_inputs, split_plan_argument
from codemod.cli.interactive import Prompter
from codemod.cli.options import Option, Paths, ReportOptions, RunOptions
from codemod.cli.presenter import Presenter
from codemod.cli.rerun import Rerun, given
from codemod.cli.verifying import Terraform, Verify, VerifyTimeout, run_verified, verify_options
from codemod.engine import write
from codemod.errors import UsageError

Interactive = Annotated[
    bool, Option("--interactive", "-i", help="Show each fix, and ask before applying it.")
]


def fix(
    *,
    paths: Paths = None,
    interactive: Interactive = False,
    verify: Verify = None,
    terraform: Terraform = None,
    verify_timeout: VerifyTimeout = None,
    options: RunOptions,
    report: ReportOptions,
) -> int:
    """Write the fixes."""
    if interactive and any(split_plan_argument(plan)[1] == STDIN for plan in options.plans or ()):
        raise UsageError("--interactive reads its answers from stdin, so the plan must be in a file.")
    verifying = verify_options(verify, terraform, verify_timeout)
    more = [f"--verify={verify}"] * bool(verify) + ["--interactive"] * interactive
    more += given("--terraform", terraform) + given("--verify-timeout", verify_timeout)
    presenter = Presenter(report, Rerun("fix", paths, options, more))
    inputs = load_inputs(paths, options, report.output_file)
    ask = Prompter() if interactive else None
    outcome = run_verified(inputs, verifying, ask) if verifying else inputs.run(ask)
    return presenter.findings(write(outcome), inputs.settings, written=True)
