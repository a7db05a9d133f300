"""The `tfmend` command."""

import gc
import sys
from collections.abc import Sequence

from codemod.collector import rare_collections
from codemod.memory import OUT_OF_MEMORY, is_out_of_memory, silence_failed_cleanups

ERROR, INTERRUPTED = 2, 130


@rare_collections()
def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command line, and return its exit code."""
    if arguments is None:
        silence_failed_cleanups()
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
