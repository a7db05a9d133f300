"""Stdout, stderr and --output-file, whether terminals, pipes or closed, and the progress bar."""

import errno
import os
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TextIO

from codemod.report import View

_NARROWEST, _WIDEST = 40, 120

DELAY_SECONDS = 1.0
_REFRESH_SECONDS = 0.1

OnProgress = Callable[[int, int], None]


class OutputError(Exception):
    """The results could not be delivered."""


def is_terminal(stream: TextIO | None) -> bool:
    return stream is not None and not stream.closed and stream.isatty()


def view_for(stream: TextIO | None) -> View:
    """Colour and wrapping as the stream calls for. None stands for a file."""
    if not is_terminal(stream):
        return View(Path.cwd())
    color = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    return View(Path.cwd(), color, width=max(_NARROWEST, min(shutil.get_terminal_size().columns, _WIDEST)))


def results_stream(output_file: Path | None) -> TextIO | None:
    return sys.stdout if output_file is None else None


def write_results(content: str | bytes, output_file: Path | None) -> None:
    if output_file is None:
        write_stdout(content)
        return
    try:
        output_file.parent.mkdir(parents=True, exist_ok=True)
        output_file.write_bytes(_encode(content))
    except OSError as error:
        raise OutputError(f"--output-file {output_file}: {error.strerror}.") from error


def write_stdout(content: str | bytes) -> None:
    try:
        _write(sys.stdout, content)
    except OSError as error:
        # A reader that has left, such as `head`, is no fault. Windows reports it as EINVAL.
        if error.errno not in (errno.EPIPE, errno.EINVAL, errno.EBADF):
            raise OutputError(f"Cannot write to stdout: {error.strerror}.") from error


def write_stderr(text: str) -> None:
    with suppress(OSError):
        _write(sys.stderr, text)


def _encode(content: str | bytes) -> bytes:
    return content if isinstance(content, bytes) else content.encode("utf-8", "backslashreplace")


def _write(stream: TextIO | None, content: str | bytes) -> None:
    if stream is None or stream.closed or not content:
        return
    try:
        if isinstance(content, str) and stream.isatty():
            stream.write(content.encode(stream.encoding, "backslashreplace").decode(stream.encoding))
        else:
            stream.flush()
            stream.buffer.write(_encode(content))
        stream.flush()
    except OSError:
        # Python flushes again as it exits, and would complain of what is left in the buffer.
        with suppress(OSError), Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), stream.fileno())
        raise


@contextmanager
def progress_bar(label: str = "Checking projects") -> Iterator[OnProgress | None]:
    if not is_terminal(sys.stderr):
        yield None
        return
    with ExitStack() as stack:
        due = time.monotonic() + DELAY_SECONDS
        draw: OnProgress | None = None

        def listen(done: int, total: int) -> None:
            nonlocal due, draw
            if time.monotonic() >= due and done < total:
                draw = draw or _open_bar(label, stack)
                draw(done, total)
                due = time.monotonic() + _REFRESH_SECONDS

        yield listen


def _open_bar(label: str, stack: ExitStack) -> OnProgress:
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
