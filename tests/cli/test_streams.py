"""Terminals, pipes, locales and signals, which take a real process."""

import multiprocessing
import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from tests.support.toy_rules import GROWN, SMALL

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX terminals and signals")

PROGRAM = """
import builtins, sys, time
from codemod.cli import main, output
from codemod.engine import pool
from tests.support import toy_rules
toy_rules.install(builtins)
{setup}
sys.exit(main())
"""
HANG = """
def hang(block, context):
    print("ready", flush=True)
    time.sleep(600)
toy_rules.install(builtins, toy_rules.Toy("hang", hang))
pool.BYTES_PER_WORKER = 1
"""


def start(repo, *arguments, setup="", environment=None, **options):
    inherited = {name: value for name, value in os.environ.items() if name != "NO_COLOR"}
    return subprocess.Popen(
        [sys.executable, "-c", PROGRAM.format(setup=setup), *arguments],
        cwd=repo.root,
        env={
            **inherited,
            "PYTHONPATH": str(Path(__file__).parents[2]),
            "TERM": "xterm",
            **(environment or {}),
        },
        **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options},
    )


def on_terminal(repo, *arguments, **options):
    screen, terminal = os.openpty()
    with (
        start(repo, *arguments, stdout=terminal, stderr=terminal, **options),
        os.fdopen(screen, "rb", 0) as reader,
    ):
        os.close(terminal)
        shown = b""
        # Linux ends a terminal's output with EIO.
        with suppress(OSError):
            while chunk := reader.read(4096):
                shown += chunk
    return shown


@posix
def test_a_terminal_gets_colour_a_progress_bar_and_no_control_character_of_the_file(repo):
    repo.write({"a/main.tf": "# \x1b]0;title\x07 [red]\n" + SMALL, "b/main.tf": SMALL})
    shown = on_terminal(repo, "diff", setup="output.DELAY_SECONDS = 0")
    assert b"\x1b[32m+  size = 2\x1b[0m" in shown and b"Checking projects" in shown
    assert b"# \\x1b]0;title\\x07 [red]" in shown and b"\x07" not in shown


@posix
def test_no_color_in_an_ascii_locale(repo):
    repo.write({"é/main.tf": "# é\n" + SMALL})
    environment = {"NO_COLOR": "1", "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    shown = on_terminal(repo, "diff", environment=environment)
    assert b"# \\xe9" in shown and b"\x1b" not in shown and b"Traceback" not in shown


@posix
@pytest.mark.parametrize("how", ["no reader", "closed"])
def test_fix_finishes_without_stdout(repo, how):
    repo.write({"main.tf": SMALL})
    process = start(repo, "fix", setup="import os; os.close(1)" if how == "closed" else "")
    process.stdout.close()
    with process:
        errors = process.stderr.read()
    assert (process.returncode, repo.read("main.tf")) == (0, GROWN)
    assert errors.endswith(b"Wrote 1 fix to 1 file.\n")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_patch_that_does_not_fit_on_the_disk_is_an_error(repo):
    repo.write({"main.tf": SMALL})
    with Path("/dev/full").open("wb") as full:
        process = start(repo, "diff", stdout=full)
    assert process.communicate()[1] == b"error: Cannot write to stdout: No space left on device.\n"
    assert process.returncode == 2


@pytest.mark.skipif(sys.platform != "linux" or sys.version_info >= (3, 14), reason="needs forked workers")
@pytest.mark.parametrize(
    ("jobs", "send", "number", "exit_code"),
    [
        ("1", "killpg", "SIGINT", 130),
        ("2", "killpg", "SIGINT", 130),
        ("2", "kill", "SIGINT", 130),
        ("2", "kill", "SIGKILL", -9),
    ],
)
def test_a_signal_ends_the_run_and_its_workers_without_a_traceback(repo, jobs, send, number, exit_code):
    repo.write({f"{name}/main.tf": SMALL for name in "abcdefgh"})
    setup = HANG + "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
    process = start(repo, "fix", "--jobs", jobs, setup=setup, start_new_session=True)
    try:
        for _ in range(int(jobs)):
            process.stdout.readline()
        getattr(os, send)(process.pid, getattr(signal, number))
        # The pipes stay open for as long as any worker lives.
        errors = process.communicate(timeout=60)[1]
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
    assert (process.returncode, errors) == (exit_code, b"")


SLOW_START = """
import signal
signal.signal(signal.SIGINT, signal.default_int_handler)
def slow_start(stop, start=pool.start_worker):
    print("starting", flush=True)
    time.sleep(0.5)
    start(stop)
pool.start_worker = slow_start
"""


@pytest.mark.skipif(multiprocessing.get_start_method() != "fork", reason="patches a forked worker")
def test_ctrl_c_is_quiet_while_a_worker_starts(repo):
    repo.write({"a/main.tf": SMALL, "b/main.tf": SMALL})
    with start(repo, "fix", "--jobs", "2", setup=HANG + SLOW_START, start_new_session=True) as process:
        process.stdout.readline()
        os.killpg(process.pid, signal.SIGINT)
        assert (process.communicate(timeout=60)[1], process.returncode) == (b"", 130)
