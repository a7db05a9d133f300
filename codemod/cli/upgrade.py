"""The command `upgrade`."""

from dataclasses import dataclass, replace
from typing import Annotated

from typer import Option

from codemod.cli.inputs import load_inputs
from codemod.cli.options import Jobs, PathCommand
from codemod.cli.output import progress_bar
from codemod.cli.presenter import Presenter
from codemod.engine import Overrides, write


@dataclass(frozen=True, kw_only=True)
class UpgradeCommand(PathCommand):
    """Take the code to the next major release of azurerm. Prints the patch, unless --write is given."""

    to: Annotated[int, Option("--to", metavar="4|5", help="The major release to go to.", show_default=False)]
    unsafe_fixes: Annotated[
        bool | None,
        Option("--unsafe-fixes", help="Make every edit that can be made, and raise the version regardless."),
    ] = None
    jobs: Jobs = None
    writing: Annotated[bool, Option("--write", help="Write the changes, in place of printing the patch.")] = (
        False
    )

    def overrides(self) -> Overrides:
        # `unsafe-fixes` in tfmend.toml is about drift. It must not raise a version over what blocks it.
        return replace(super().overrides(), jobs=self.jobs, unsafe_fixes=bool(self.unsafe_fixes))

    def run(self) -> int:
        # No other command pays for loading these.
        from codemod.upgrade import upgrade

        presenter = Presenter(self, ["upgrade", "--write"])
        inputs = load_inputs(self)
        with progress_bar() as progress:
            outcome = upgrade(
                inputs.paths, inputs.settings, to=self.to, plans=inputs.plans, progress=progress
            )
        if self.writing:
            return presenter.adopted(write(outcome), inputs.settings)
        return presenter.patch(outcome, inputs.settings)
