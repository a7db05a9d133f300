"""The commands `check` and `diff`, which change no code."""

from dataclasses import dataclass
from typing import Annotated

from typer import Option

from codemod.cli.options import RuleOptions
from codemod.cli.presenter import Presenter
from codemod.cli.scope import ScopedCommand


@dataclass(kw_only=True, eq=False, repr=False)
class CheckCommand(ScopedCommand, RuleOptions):
    """List the findings. Changes no code."""

    write_baseline: Annotated[
        bool, Option("--write-baseline", help="Put the present findings into the file of --baseline.")
    ] = False

    def run(self) -> int:
        presenter = Presenter(self, ["fix"])
        if self.write_baseline:
            return self.record_findings()
        inputs = self.inputs()
        return presenter.findings(inputs.run(), inputs.settings)


@dataclass(kw_only=True, eq=False, repr=False)
class DiffCommand(ScopedCommand, RuleOptions):
    """Print the fixes as a patch for `git apply`. Writes nothing."""

    def run(self) -> int:
        presenter = Presenter(self, ["fix"])
        inputs = self.inputs()
        return presenter.patch(inputs.run(), inputs.settings)
