"""The processes that judge projects."""

import gc
import multiprocessing
import signal
from collections.abc import Generator, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from typing import Any

from codemod.collector import THRESHOLDS, clear_recent_garbage
from codemod.engine.loop.job import Job, Task
from codemod.engine.loop.project import failed, judge
from codemod.engine.results import Outcome
from codemod.orphans import end_with_parent

# What such a project leaves is slow to clear, so it stays until its process ends. A process takes only one.
LARGE_PROJECT_BYTES = 1_000_000


class _Worker:
    task: Task

    def __init__(self, job: Job, tasks: Sequence[Task]) -> None:
        # A forked process has the tasks already, and to pickle their paths is slow.
        self._inherits = multiprocessing.get_start_method() == "fork"
        inherited = tasks if self._inherits else ()
        self.connection, theirs = multiprocessing.Pipe()
        with theirs:
            self._process = multiprocessing.Process(target=_serve, args=(job, inherited, theirs))
            self._process.start()

    def give(self, position: int, task: Task) -> None:
        self.task = task
        with suppress(OSError):  # If it has died, `result` says so.
            self.connection.send(position if self._inherits else task)

    def result(self) -> Outcome | None:
        try:
            outcome: Outcome = self.connection.recv()
        except (EOFError, OSError):
            return None
        return outcome

    def stop(self) -> None:
        self._process.kill()
        self._process.join()
        self.connection.close()


def share_out(job: Job, waiting: list[Task], count: int) -> Generator[Outcome, None, None]:
    """Takes the tasks from the end of the list. If no process can be started, the rest stays there."""
    busy: dict[Any, _Worker] = {}
    try:
        while True:
            with suppress(OSError):
                while waiting and len(busy) < count:
                    worker = _Worker(job, waiting)
                    busy[worker.connection] = worker
                    worker.give(len(waiting) - 1, waiting.pop())
            if not busy:
                return
            for worker in [busy[connection] for connection in wait(busy)]:
                project, outcome = worker.task.project, worker.result()
                if outcome and waiting and waiting[-1].project.size < LARGE_PROJECT_BYTES:
                    worker.give(len(waiting) - 1, waiting.pop())
                else:
                    busy.pop(worker.connection).stop()
                yield outcome or failed(project, "A worker process was killed, perhaps for lack of memory.")
    finally:
        for worker in busy.values():
            worker.stop()


def _serve(job: Job, inherited: Sequence[Task], connection: Connection) -> None:
    gc.freeze()
    gc.set_threshold(*THRESHOLDS)
    # Ctrl-C reaches the whole process group. Workers end without a word, and the parent reports it.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    end_with_parent()
    with suppress(EOFError, OSError):
        while True:
            given = connection.recv()
            task = inherited[given] if inherited else given
            connection.send(judge(job, task))
            if task.project.size < LARGE_PROJECT_BYTES:
                clear_recent_garbage()
            else:
                gc.freeze()
