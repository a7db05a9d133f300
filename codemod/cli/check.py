"""The commands `check` and `diff`, which write nothing."""

from dataclasses import dataclass

from codemod.cli.inputs import load_inputs
from codemod.cli.options import PathCommand, RuleOptions
from codemod.cli.presenter import Presenter


@dataclass(frozen=True, kw_only=True)
class CheckCommand(PathCommand, RuleOptions):
    """List the findings. Writes nothing."""

    def run(self) -> int:
        presenter = Presenter(self, ["fix"])
        inputs = load_inputs(self)
        return presenter.findings(inputs.run(), inputs.settings)


@dataclass(frozen=True, kw_only=True)
class DiffCommand(PathCommand, RuleOptions):
    """Print the fixes as a patch for `git apply`. Writes nothing."""

    def run(self) -> int:
        presenter = Presenter(self, ["fix"])
        inputs = load_inputs(self)
        return presenter.patch(inputs.run(), inputs.settings)
