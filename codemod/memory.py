"""Recognises that memory has run out, in any of the ways in which Python says so."""

import errno
import sys

OUT_OF_MEMORY = "Out of memory. Give tfmend more, run it on fewer folders, or lower --jobs."

_SIGNS = (
    (RuntimeError, "can't allocate"),
    (RuntimeError, "can't start new thread"),
    (ImportError, "failed to map segment"),
    # The interpreter could not even make the exception.
    (SystemError, "without exception set"),
    (SystemError, "without setting an exception"),
)


def is_out_of_memory(error: BaseException | None) -> bool:
    while error is not None:
        if isinstance(error, MemoryError) or (isinstance(error, OSError) and error.errno == errno.ENOMEM):
            return True
        if any(isinstance(error, kind) and sign in str(error) for kind, sign in _SIGNS):
            return True
        error = error.__context__
    return False


def silence_failed_cleanups() -> None:
    """Without memory, each generator that cannot be closed would print a traceback."""

    def report(failure: "sys.UnraisableHookArgs") -> None:
        if failure.exc_type is not MemoryError:
            sys.__unraisablehook__(failure)

    sys.unraisablehook = report
