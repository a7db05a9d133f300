"""The `tfmend` command."""

import atexit
import gc
from collections.abc import Sequence

from codemod.engine.pool import rare_collections

INTERRUPTED = 130

# Python would take every object apart before it exits, which the system does for nothing.
atexit.register(gc.freeze)


@rare_collections()
def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command line, and return its exit code."""
    try:
        # Imported here, so that Ctrl-C during start-up is caught as well.
        from codemod.cli.app import dispatch

        return dispatch(arguments)
    except KeyboardInterrupt:
        return INTERRUPTED
