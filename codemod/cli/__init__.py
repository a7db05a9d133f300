"""The `tfmend` command."""

from collections.abc import Sequence

INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command line, and return its exit code."""
    try:
        # Imported here, so that Ctrl-C during start-up is caught as well.
        from codemod.cli.app import dispatch

        return dispatch(arguments)
    except KeyboardInterrupt:
        return INTERRUPTED
