"""The commands `check` and `diff`, which write nothing."""

from codemod.cli.inputs import load_inputs
from codemod.cli.options import Paths, ReportOptions, RunOptions
from codemod.cli.presenter import Presenter
from codemod.cli.rerun import Rerun


def check(*, paths: Paths = None, options: RunOptions, report: ReportOptions) -> int:
    """List the findings. Writes nothing."""
    presenter = Presenter(report, Rerun("fix", paths, options))
    inputs = load_inputs(paths, options, report.output_file)
    return presenter.findings(inputs.run(), inputs.settings)


def diff(*, paths: Paths = None, options: RunOptions, report: ReportOptions) -> int:
    """Print the fixes as a patch for `git apply`. Writes nothing."""
    presenter = Presenter(report, Rerun("fix", paths, options))
    inputs = load_inputs(paths, options, report.output_file)
    return presenter.patch(inputs.run(), inputs.settings)
