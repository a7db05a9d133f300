"""Processes for scans. Each scan has one to itself, so a crash costs one repository."""

import multiprocessing
import os
import signal
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from queue import SimpleQueue

from codemod.bot.errors import BotError
from codemod.bot.proposal import Scan
from codemod.bot.scan import scan
from codemod.bot.settings import Location, ScanOptions
from codemod.processes import start_worker

_SAFE_PATH = "PYTHONSAFEPATH"


class Workers:
    def __init__(self, count: int, options: ScanOptions) -> None:
        self._options = options
        # A new interpreter would otherwise import from the current folder, which may be a scanned checkout.
        self._set_safe_path = _SAFE_PATH not in os.environ
        os.environ.setdefault(_SAFE_PATH, "1")
        self._idle: SimpleQueue[ProcessPoolExecutor] = SimpleQueue()
        for _ in range(count):
            self._idle.put(_worker())

    def scan(self, location: Location) -> Scan:
        worker = self._idle.get()
        try:
            return worker.submit(_scan, self._options, location).result()
        except BrokenProcessPool:
            worker = _worker()
            raise BotError("The scan's process died, perhaps for lack of memory.") from None
        finally:
            self._idle.put(worker)

    def close(self) -> None:
        while not self._idle.empty():
            self._idle.get().shutdown()
        if self._set_safe_path:
            del os.environ[_SAFE_PATH]


def _worker() -> ProcessPoolExecutor:
    # A forked process would hold the token, and the locks of other threads.
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), initializer=start_worker)


def _scan(options: ScanOptions, location: Location) -> Scan:
    """Ctrl-C ends a scan and its Terraform. An idle worker ignores it, and is shut down in order."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        return scan(options, location)
    finally:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
