"""How a process of ours is set up: the command's own, and a worker's."""

import gc
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from codemod.errors import silence_failed_cleanups

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

# Set while a worker may be ended at once. Half of a result would leave its pool waiting for the rest.
working = threading.Event()
_SECONDS_TO_SEND = 1


def start_process() -> None:
    # Trees and values live for as long as their project, so frequent collections find nothing.
    # This many objects take about 130 MB.
    gc.set_threshold(1_000_000)
    silence_failed_cleanups()


@contextmanager
def interrupts_held() -> Iterator[None]:
    """Start workers in here, or Ctrl-C may reach one before `start_worker`, and print a traceback."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def start_worker(stop: "Connection | None" = None) -> None:
    """The worker leaves Ctrl-C to its parent, and ends when that dies or sends anything to `stop`."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    start_process()
    # A collection would copy every page that a forked worker shares with its parent.
    gc.freeze()
    threading.Thread(target=_end_when_told, args=(stop,), daemon=True).start()


def _end_when_told(stop: "Connection | None") -> None:
    from multiprocessing import parent_process
    from multiprocessing.connection import wait

    parent = parent_process()
    assert parent
    wait([parent.sentinel, stop] if stop else [parent.sentinel])
    working.wait(_SECONDS_TO_SEND)
    os._exit(1)


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
