"""The `tfmend` command."""

import gc
import sys
from collections.abc import Sequence

from codemod.errors import OUT_OF_MEMORY, is_out_of_memory
from codemod.processes import start_process

ERROR, INTERRUPTED = 2, 130


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command line, and return its exit code."""
    if arguments is None:
        start_process()
    try:
        # Imported here, so that Ctrl-C during start-up is caught as well.
        from codemod.cli.app import dispatch

        return dispatch(sys.argv[1:] if arguments is None else arguments)
    except KeyboardInterrupt:
        return INTERRUPTED
    except MemoryError:
        pass
    except Exception as error:
        if not is_out_of_memory(error):
            raise
    finally:
        if arguments is None:
            # The process is about to end. Python would first take every object apart, for seconds.
            gc.freeze()
    # Only out here has the traceback let go of what filled the memory.
    gc.unfreeze()
    gc.collect()
    sys.stderr.write(f"error: {OUT_OF_MEMORY}\n")
    return ERROR
