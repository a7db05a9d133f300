"""Ends a worker process whose parent was killed, as it would wait for work forever."""

import multiprocessing
import os
import threading


def end_with_parent() -> None:
    """Call it as the worker starts. It returns at once."""
    threading.Thread(target=_wait_for_parent, daemon=True).start()


def _wait_for_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
