"""The command `adopt`."""

from dataclasses import dataclass
from typing import Annotated

from typer import Option

from codemod.adopt import adopt
from codemod.cli.inputs import load_inputs
from codemod.cli.options import PathCommand, Write
from codemod.cli.presenter import Presenter
from codemod.engine import write
from codemod.errors import UsageError


@dataclass(kw_only=True, eq=False, repr=False)
class AdoptCommand(PathCommand):
    """Put the live values of a plan into the code. Prints the patch, unless --write is given."""

    unsafe_fixes: Annotated[
        bool | None,
        Option("--unsafe-fixes", help="Include the edits that could defer a data source in the next plan."),
    ] = None
    only: Annotated[
        list[str] | None,
        Option(
            "--only", metavar="ADDRESS[:PATH]", help="Adopt only this module, resource or value. Repeatable."
        ),
    ] = None
    only_drift: Annotated[
        bool, Option("--only-drift", help="Adopt only the changes that no edit of the code has asked for.")
    ] = False
    ignore_changes: Annotated[
        bool, Option("--ignore-changes", help="Write ignore_changes in place of the live values.")
    ] = False
    writing: Write = False

    def run(self) -> int:
        if not self.plans:
            raise UsageError(
                "adopt needs a plan: --plan FILE, from `terraform plan` or `terraform show -json`."
            )
        presenter = Presenter(self, ["adopt", "--write"])
        inputs = load_inputs(self)
        outcome = adopt(
            inputs.paths,
            inputs.settings,
            inputs.plans,
            only=self.only or (),
            only_drift=self.only_drift,
            ignore_changes=self.ignore_changes,
        )
        if self.writing:
            return presenter.written(write(outcome), inputs.settings)
        return presenter.patch(outcome, inputs.settings)
