"""The table of commands. Each is loaded when it is asked for."""

from collections.abc import Callable
from importlib import import_module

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


def load_command(name: str) -> Callable[..., int]:
    """The function, whose result is the exit code."""
    command: Callable[..., int] = getattr(import_module(f"codemod.cli.{COMMANDS[name]}"), name)
    return command
