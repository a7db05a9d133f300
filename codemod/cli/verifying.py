"""`--verify`, and the options that go with it."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from codemod.cli.inputs import Inputs
from codemod.cli.options import VERIFY_MODES, Option
from codemod.cli.streams import write_stderr
from codemod.engine import Ask, Outcome, relative
from codemod.errors import UsageError
from codemod.report import printable

if TYPE_CHECKING:
    from codemod.verify import VerifyOptions

Verify = Annotated[
    str | None,
    Option(
        "--verify",
        metavar="[=plan]",
        help="Validate each affected root before and after, or also plan it, and roll back the fixes "
        "that add an error, a replacement or a destroy.",
    ),
]
Terraform = Annotated[
    Path | None,
    Option("--terraform", metavar="PATH", help="The program for --verify. The default is terraform or tofu."),
]
VerifyTimeout = Annotated[
    float | None,
    Option("--verify-timeout", metavar="SECONDS", help="The limit for each command of --verify (1800)."),
]


def verify_options(mode: str | None, program: Path | None, timeout: float | None) -> "VerifyOptions | None":
    """None without --verify. Raises UsageError."""
    if mode is None:
        if program is not None or timeout is not None:
            raise UsageError("--terraform and --verify-timeout need --verify.")
        return None
    if mode not in VERIFY_MODES:
        raise UsageError(f"--verify={mode} is unknown. Use --verify or --verify=plan.")
    if timeout is not None and not 0 < timeout <= 1_000_000:
        raise UsageError("--verify-timeout must be above 0, and at most 1000000.")
    from codemod.verify import Mode, VerifyOptions

    return VerifyOptions(Mode(mode), program, timeout or VerifyOptions().timeout)


def run_verified(inputs: Inputs, options: "VerifyOptions", ask: Ask | None) -> Outcome:
    """The fixes that passed, not yet written. Raises UsageError if they cannot be verified."""
    from codemod.verify import VerifyError, verify

    try:
        done = verify(
            inputs.paths, inputs.settings, options, plans=inputs.plans, accept=ask, progress=_show_progress
        )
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
