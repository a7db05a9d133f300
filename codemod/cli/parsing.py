"""Reads a command line with typer. A command that is named first is the only one that is loaded."""

import inspect
import os
from collections.abc import Callable, Sequence
from dataclasses import fields, is_dataclass
from functools import cache
from typing import Annotated, Any, NoReturn, cast, get_args

import typer

from codemod.cli.commands import COMMANDS, load_command
from codemod.cli.options import VERIFY_MODES, Argument
from codemod.cli.streams import write_stdout


def parse_and_run(arguments: Sequence[str]) -> NoReturn:
    """Raises SystemExit with the exit code."""
    names = tuple(name for name in arguments[:1] if name in COMMANDS) or tuple(COMMANDS)
    _program(names)(_with_verify_mode(arguments), prog_name="tfmend", windows_expand_args=False)


def _with_verify_mode(arguments: Sequence[str]) -> list[str]:
    """Give a bare --verify its value, so that it does not take the PATH that follows."""
    result = list(arguments)
    for index, (word, following) in enumerate(zip(arguments, [*arguments[1:], ""], strict=False)):
        if word == "--":
            break
        if word == "--verify" and (following not in VERIFY_MODES or os.path.lexists(following)):
            result[index] = "--verify=validate"
    return result


@cache
def _program(names: tuple[str, ...]) -> Callable[..., NoReturn]:
    app = typer.Typer(
        add_completion=False,
        no_args_is_help=True,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    )
    app.callback()(_tfmend)
    for name in names:
        app.command()(_adapted(load_command(name)))
    return cast("Callable[..., NoReturn]", typer.main.get_command(app).main)


def _adapted(command: Callable[..., int]) -> Callable[..., None]:
    """For typer: a parameter that is a record stands for its fields, and the result is the exit code."""
    parameters = inspect.signature(command).parameters
    groups: dict[str, Any] = {
        name: p.annotation for name, p in parameters.items() if is_dataclass(p.annotation)
    }
    flat = [_declared(each) for parameter in parameters.values() for each in _spread(parameter)]

    def adapted(**values: Any) -> None:
        for name, group in groups.items():
            values[name] = group(*(values.pop(field.name) for field in fields(group)))
        raise typer.Exit(command(**values))

    adapted.__name__, adapted.__doc__ = command.__name__, command.__doc__
    adapted.__annotations__ = {parameter.name: parameter.annotation for parameter in flat}
    adapted.__dict__["__signature__"] = inspect.Signature(flat)
    return adapted


def _spread(parameter: inspect.Parameter) -> list[inspect.Parameter]:
    keyword = parameter.replace(kind=parameter.KEYWORD_ONLY)
    if not is_dataclass(parameter.annotation):
        return [keyword]
    return [
        keyword.replace(name=field.name, default=field.default, annotation=field.type)
        for field in fields(parameter.annotation)
    ]


def _declared(parameter: inspect.Parameter) -> inspect.Parameter:
    """With typer's own declaration in place of ours."""
    kind, ours = get_args(parameter.annotation)
    declare: Any = typer.Argument if isinstance(ours, Argument) else typer.Option
    return parameter.replace(annotation=Annotated[kind, declare(*ours.flags, **ours.settings)])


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
