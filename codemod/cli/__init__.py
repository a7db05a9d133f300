"""The `tfmend` command."""

import gc
import sys
from collections.abc import Sequence

from codemod.collector import rare_collections

INTERRUPTED = 130


@rare_collections()
def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command line, and return its exit code."""
    try:
        # Imported here, so that Ctrl-C during start-up is caught as well.
        from codemod.cli.app import dispatch

        return dispatch(sys.argv[1:] if arguments is None else arguments)
    except KeyboardInterrupt:
        return INTERRUPTED
    finally:
        if arguments is None:
            # The process is about to end. Python would first take every object apart, for seconds.
            gc.freeze()
