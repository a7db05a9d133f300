"""Runs a command line, and turns whatever goes wrong into a message and an exit code."""

import os
from collections.abc import Callable, Sequence
from functools import cache
from importlib.metadata import version
from pkgutil import resolve_name
from typing import Annotated, NoReturn

import typer

from codemod.cli.options import Command
from codemod.cli.output import OutputError, write_stderr, write_stdout
from codemod.engine import ExitCode
from codemod.errors import UsageError, describe_exception, is_out_of_memory
from codemod.report import printable

# By name, so that no command waits for the code and the options of the others.
COMMANDS = {
    "check": "codemod.cli.check:CheckCommand",
    "diff": "codemod.cli.check:DiffCommand",
    "fix": "codemod.cli.fix:FixCommand",
    "adopt": "codemod.cli.adopt:AdoptCommand",
    "upgrade": "codemod.cli.upgrade:UpgradeCommand",
    "pr": "codemod.cli.pr:PrCommand",
    "rules": "codemod.cli.rules:RulesCommand",
    "explain": "codemod.cli.rules:ExplainCommand",
}


def dispatch(arguments: Sequence[str]) -> int:
    try:
        names = [name for name in arguments[:1] if name in COMMANDS] or COMMANDS
        _program(*names)(_with_verify_mode(arguments), prog_name="tfmend", windows_expand_args=False)
    except SystemExit as stop:
        return int(stop.code or 0)
    except (UsageError, OutputError) as error:
        write_stderr("".join(f"error: {printable(line)}\n" for line in str(error).split("\n")))
    except Exception as error:
        if is_out_of_memory(error):
            raise
        # Python would exit with 1, which here means that there is something to change.
        write_stderr(f"error: Internal error: {printable(describe_exception(error))}\n")
    return ExitCode.ERROR


@cache
def _program(*commands: str) -> Callable[..., object]:
    app = typer.Typer(
        callback=_tfmend,
        result_callback=_run,
        no_args_is_help=True,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    )
    for name in commands:
        app.command(name)(resolve_name(COMMANDS[name]))
    return typer.main.get_command(app).main


def _run(command: Command, **_: object) -> NoReturn:
    """Typer has made the command from the words that were typed."""
    raise typer.Exit(command.run())


def _with_verify_mode(arguments: Sequence[str]) -> list[str]:
    """Typer has no optional values. A bare --verify gets one, so that it does not take the next PATH."""
    result = list(arguments)
    for index, (word, following) in enumerate(zip(arguments, [*arguments[1:], ""], strict=False)):
        if word == "--":
            break
        if word == "--verify" and (not _is_verify_mode(following) or os.path.lexists(following)):
            result[index] = "--verify=validate"
    return result


def _is_verify_mode(word: str) -> bool:
    from codemod.verify import Mode

    return word in [*Mode]


def _show_version(wanted: bool) -> None:
    if wanted:
        write_stdout(f"tfmend {version('tfmend')}\n")
        raise typer.Exit


def _tfmend(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version and exit."),
    ] = False,
) -> None:
    """Find and fix Azure drift in Terraform code, where the value is defined.

    Exit codes: 0 nothing to change or all written, 1 something to change, 2 an error.
    """
