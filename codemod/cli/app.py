"""The table of commands. A command that is named first is the only one that is loaded."""

import sys
from collections.abc import Sequence
from functools import cache
from importlib import import_module
from typing import Annotated, Any

import typer

from codemod.cli.options import with_option_groups, with_verify_mode
from codemod.cli.streams import OutputError, write_stderr, write_stdout
from codemod.engine import ExitCode, UsageError, describe_exception
from codemod.report import printable

# The module of `codemod.cli` that holds each command's function.
COMMANDS = {
    "check": "check",
    "diff": "check",
    "fix": "fix",
    "adopt": "adopt",
    "pr": "pr",
    "rules": "rules",
    "explain": "rules",
}


def dispatch(arguments: Sequence[str] | None) -> int:
    arguments = with_verify_mode(sys.argv[1:] if arguments is None else arguments)
    names = tuple(name for name in arguments[:1] if name in COMMANDS) or tuple(COMMANDS)
    try:
        _command(names).main(arguments, prog_name="tfmend", windows_expand_args=False)
    except SystemExit as stop:
        return int(stop.code or 0)
    except (UsageError, OutputError) as error:
        write_stderr("".join(f"error: {printable(line)}\n" for line in str(error).split("\n")))
        return ExitCode.ERROR
    except Exception as error:
        # Python would exit with 1, which here means that there is something to change.
        write_stderr(f"error: Internal error: {printable(describe_exception(error))}\n")
        return ExitCode.ERROR
    return ExitCode.CLEAN


@cache
def _command(names: tuple[str, ...]) -> Any:
    app = typer.Typer(
        add_completion=False,
        no_args_is_help=True,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    )
    app.callback()(_tfmend)
    for name in names:
        command = getattr(import_module(f"codemod.cli.{COMMANDS[name]}"), name)
        app.command()(with_option_groups(command))
    return typer.main.get_command(app)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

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
