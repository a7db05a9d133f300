"""The errors that any layer may raise or meet, and the words for them."""

import errno
import sys
import traceback
from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path

OUT_OF_MEMORY = "Out of memory. Give tfmend more, run it on fewer folders, or lower --jobs."

_SIGNS = (
    (RuntimeError, "can't allocate"),
    (RuntimeError, "can't start new thread"),
    (ImportError, "failed to map segment"),
    # The interpreter could not even make the exception.
    (SystemError, "without exception set"),
    (SystemError, "without setting an exception"),
)


class UsageError(Exception):
    """The command line or the settings are wrong, so nothing was run."""


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A sentence to follow "unknown ...": the nearest known word, if one is near."""
    words = sorted(known)
    near = get_close_matches(word, words, n=1) or [each for each in words if len(word) > 3 and word in each]
    return f' Did you mean "{near[0]}"?' if near else ""


def describe_exception(error: BaseException) -> str:
    """What was raised and where, in one line."""
    frames = [
        each for each in traceback.extract_tb(error.__traceback__)[1:] if "importlib" not in each.filename
    ]
    place = f" (at {Path(frames[-1].filename).name}:{frames[-1].lineno})" if frames else ""
    return f"{type(error).__name__}: {error}{place}"


def is_out_of_memory(error: BaseException | None) -> bool:
    """In any of the ways in which Python says so."""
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
