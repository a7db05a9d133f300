"""Runs the `tfmend` command in this process."""

import contextlib
import io
from typing import NamedTuple


class Finished(NamedTuple):
    code: int
    stdout: str
    stderr: str


def tfmend(*arguments) -> Finished:
    from codemod.cli import main

    streams = [io.TextIOWrapper(io.BytesIO(), encoding="utf-8", write_through=True) for _ in range(2)]
    with contextlib.redirect_stdout(streams[0]), contextlib.redirect_stderr(streams[1]):
        code = main([str(argument) for argument in arguments])
    return Finished(code, *(stream.buffer.getvalue().decode("utf-8", "replace") for stream in streams))
