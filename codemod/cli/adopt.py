"""The command `adopt`."""

from typing import Annotated

from codemod import adopt as adoption
from codemod.cli.inputs import load_inputs
from codemod.cli.options import (
    Applied,
    AzurermVersion,
    Config,
    Exclude,
    Option,
    Paths,
    Plans,
    ReportOptions,
    RunOptions,
    VarFiles,
)
from codemod.cli.presenter import Presenter
from codemod.cli.rerun import Rerun, given
from codemod.engine import write
from codemod.errors import UsageError

Only = Annotated[
    list[str] | None,
    Option("--only", metavar="ADDRESS[:PATH]", help="Adopt only this module, resource or value. Repeatable."),
]
OnlyDrift = Annotated[
    bool, Option("--only-drift", help="Adopt only the changes that no edit of the code has asked for.")
]
IgnoreChanges = Annotated[
    bool, Option("--ignore-changes", help="Write ignore_changes in place of the live values.")
]
Write = Annotated[bool, Option("--write", help="Write the changes, in place of printing the patch.")]
Unsafe = Annotated[
    bool, Option("--unsafe-fixes", help="Include the edits that could defer a data source in the next plan.")
]


def adopt(
    *,
    paths: Paths = None,
    plans: Plans = None,
    applied: Applied = None,
    only: Only = None,
    only_drift: OnlyDrift = False,
    ignore_changes: IgnoreChanges = False,
    writing: Write = False,
    unsafe_fixes: Unsafe = False,
    var_files: VarFiles = None,
    azurerm_version: AzurermVersion = None,
    exclude: Exclude = None,
    config: Config = None,
    report: ReportOptions,
) -> int:
    """Put the live values of a plan into the code. Prints the patch, unless --write is given."""
    if not plans:
        raise UsageError("adopt needs a plan: --plan FILE, from `terraform plan` or `terraform show -json`.")
    options = RunOptions(
        unsafe_fixes=unsafe_fixes or None,
        plans=plans,
        applied=applied,
        var_files=var_files,
        azurerm_version=azurerm_version,
        exclude=exclude,
        config=config,
    )
    more = ["--write", *given("--only", *only or ())]
    more += ["--only-drift"] * only_drift + ["--ignore-changes"] * ignore_changes
    presenter = Presenter(report, Rerun("adopt", paths, options, more))
    inputs = load_inputs(paths, options, report.output_file)
    outcome = adoption.adopt(
        inputs.paths,
        inputs.settings,
        inputs.plans,
        only=only or (),
        only_drift=only_drift,
        ignore_changes=ignore_changes,
    )
    if writing:
        return presenter.adopted(write(outcome), inputs.settings)
    return presenter.patch(outcome, inputs.settings)
