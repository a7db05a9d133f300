"""A progress bar on a terminal, once a run has proved to be long."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from codemod.cli.streams import is_terminal

DELAY_SECONDS = 1.0
_REFRESH_SECONDS = 0.1

Listener = Callable[[int, int], None]


@contextmanager
def progress_bar(label: str = "Checking projects") -> Iterator[Listener | None]:
    if not is_terminal(sys.stderr):
        yield None
        return
    with ExitStack() as stack:
        due = time.monotonic() + DELAY_SECONDS
        draw: Listener | None = None

        def listen(done: int, total: int) -> None:
            nonlocal due, draw
            if time.monotonic() >= due and done < total:
                draw = draw or _open_bar(label, stack)
                draw(done, total)
                due = time.monotonic() + _REFRESH_SECONDS

        yield listen


def _open_bar(label: str, stack: ExitStack) -> Listener:
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress

    # No refresh thread: the run may still fork.
    bar = Progress(
        label,
        BarColumn(),
        MofNCompleteColumn(),
        console=Console(stderr=True),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    task = stack.enter_context(bar).add_task("")
    return lambda done, total: bar.update(task, completed=done, total=total, refresh=True)
