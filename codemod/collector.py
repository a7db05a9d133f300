"""Python's search for garbage, made rare."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

# Imports, trees and values stay alive for as long as their project, so frequent searches find nothing.
THRESHOLDS = (2_000_000, 10, 10)


@contextmanager
def rare_collections() -> Iterator[None]:
    saved = gc.get_threshold()
    gc.set_threshold(*THRESHOLDS)
    try:
        yield
    finally:
        gc.set_threshold(*saved)


def leave_for_later(*objects: object) -> None:
    """Have them freed by the next search and not at once. A command that ends first is spared the work."""
    cycle: list[object] = [objects]
    cycle.append(cycle)


def clear_recent_garbage() -> None:
    """Call it after each piece of work, whose objects are then still in the processor's cache."""
    gc.collect(1)
