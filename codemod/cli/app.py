"""Runs a command line, and turns whatever goes wrong into a message and an exit code."""

import os
from collections.abc import Sequence
from pathlib import Path

from codemod.cli.commands import load_command
from codemod.cli.options import ReportOptions, RunOptions
from codemod.cli.streams import OutputError, write_stderr
from codemod.engine import ExitCode
from codemod.errors import UsageError, describe_exception, is_out_of_memory
from codemod.report import printable

_COMPLETE_WITHOUT_OPTIONS = ("check", "diff", "fix")


def dispatch(arguments: Sequence[str]) -> int:
    try:
        return _run(arguments)
    except SystemExit as stop:
        return int(stop.code or 0)
    except (UsageError, OutputError) as error:
        write_stderr("".join(f"error: {printable(line)}\n" for line in str(error).split("\n")))
        return ExitCode.ERROR
    except Exception as error:
        if is_out_of_memory(error):
            raise
        # Python would exit with 1, which here means that there is something to change.
        write_stderr(f"error: Internal error: {printable(describe_exception(error))}\n")
        return ExitCode.ERROR


def _run(arguments: Sequence[str]) -> int:
    """A command with paths alone, as a commit hook gives it, is spared the loading of typer."""
    name, *words = arguments or [""]
    if name in _COMPLETE_WITHOUT_OPTIONS and all(map(_is_readable_path, words)):
        paths = [Path(word) for word in words] or None
        return load_command(name)(paths=paths, options=RunOptions(), report=ReportOptions())
    from codemod.cli.parsing import parse_and_run

    return parse_and_run(arguments)


def _is_readable_path(word: str) -> bool:
    return not word.startswith("-") and os.access(word, os.R_OK)
