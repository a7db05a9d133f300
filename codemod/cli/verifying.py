"""A run under --verify."""

from collections.abc import Callable
from pathlib import Path

from codemod.cli.inputs import RunInputs
from codemod.cli.output import write_stderr
from codemod.engine import Ask, Outcome, relative
from codemod.errors import UsageError
from codemod.report import printable
from codemod.verify import Mode, Verification, VerifyError, VerifyOptions, mend, verify


def run_verified(inputs: RunInputs, options: VerifyOptions, ask: Ask | None) -> Outcome:
    """The fixes that passed, not yet written. Raises UsageError if they cannot be verified."""
    paths, settings, plans = inputs.paths, inputs.settings, inputs.plans
    if options.mode is Mode.PLAN:
        return verified(lambda say: mend(paths, settings, options, plans=plans, ask=ask, progress=say))
    return verified(lambda say: verify(paths, settings, options, plans=plans, accept=ask, progress=say))


def verified(verifying: Callable[[Callable[[str], None]], Verification]) -> Outcome:
    """Shows each step and each root's result. Raises UsageError."""
    try:
        done = verifying(_show_progress)
    except VerifyError as error:
        raise UsageError(str(error)) from error
    except KeyboardInterrupt:
        _say("Interrupted. The files are as they were.")
        raise
    for check in done.checks:
        var_files = f" with {check.label}" if check.label else ""
        _say(f"{relative(check.root, Path.cwd())}{var_files}: {check.summary}")
    return done.outcome


def _show_progress(step: str) -> None:
    _say(f"{step}...")


def _say(line: str) -> None:
    write_stderr(f"{printable(line)}\n")
