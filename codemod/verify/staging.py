"""Puts changes on disk for as long as Terraform needs to see them.

A copy of the tree would not do: backends, `path.root` and `file()` depend on where the root lies.
"""

import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from types import FrameType

from codemod.edit import WriteError, write_files
from codemod.engine import FileChange
from codemod.verify.verification import VerifyError

_ENDINGS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


@contextmanager
def staged(changes: Sequence[FileChange]) -> Iterator[None]:
    """Raises WriteError if they cannot be written, and VerifyError if they cannot be taken back."""
    try:
        try:
            write_files(changes)
        except WriteError:
            changes = ()
            raise
        yield
    finally:
        with _handling_endings(signal.SIG_IGN):
            _restore(changes)


def endings_as_interrupts() -> AbstractContextManager[None]:
    """A cancelled CI job or a closed terminal then cleans up as Ctrl-C does."""
    return _handling_endings(signal.default_int_handler)


def _restore(changes: Sequence[FileChange]) -> None:
    """File by file, so that one which someone has edited meanwhile does not hold up the others."""
    failures = []
    for change in reversed(changes):
        try:
            if not _is_as_before(change):
                write_files([(change.path, change.after, change.before)])
        except WriteError as error:
            failures.append(f"{error.path} still holds an unverified fix: {error.cause}.")
    if failures:
        raise VerifyError("\n".join(failures))


def _is_as_before(change: FileChange) -> bool:
    try:
        return change.path.read_bytes() == change.before
    except OSError:
        return change.before is None


@contextmanager
def _handling_endings(handler: Callable[[int, FrameType | None], object] | signal.Handlers) -> Iterator[None]:
    is_main = threading.current_thread() is threading.main_thread()
    # What the user chose to ignore, as with nohup, stays ignored.
    heard = [each for each in _ENDINGS if is_main and signal.getsignal(each) not in (signal.SIG_IGN, None)]
    previous = {number: signal.signal(number, handler) for number in heard}
    try:
        yield
    finally:
        for number, old in previous.items():
            signal.signal(number, old)
