"""Python's search for garbage, made rare."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

# Imports, trees and values stay alive for as long as their project, so frequent searches find nothing.
THRESHOLDS = (2_000_000, 10, 10)
# About 70 MB.
CLUTTER = 400_000


@contextmanager
def rare_collections() -> Iterator[None]:
    saved = gc.get_threshold()
    gc.set_threshold(*THRESHOLDS)
    try:
        yield
    finally:
        gc.set_threshold(*saved)


def is_cluttered() -> bool:
    """Whether so many objects have been made since the last search that a process should not keep them."""
    return gc.get_count()[0] > CLUTTER
