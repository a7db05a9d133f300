"""The processes that judge projects."""

import gc
import multiprocessing
import signal
from collections.abc import Generator, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from typing import Any

from codemod.collector import THRESHOLDS
from codemod.engine.loop.job import Job, Task
from codemod.engine.loop.project import failed, judge
from codemod.engine.results import Outcome
from codemod.orphans import end_with_parent

# A new process is quicker than a search for garbage. So a worker takes only one project of so many bytes,
LARGE_PROJECT_BYTES = 1_000_000
# and none once it holds so many objects, which is about 130 MB.
MOST_OBJECTS = 800_000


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

    def result(self) -> tuple[Outcome, bool]:
        """The outcome, and whether the process can take another project."""
        try:
            answer: tuple[Outcome, bool] = self.connection.recv()
        except (EOFError, OSError):
            cause = "A worker process was killed, perhaps for lack of memory."
            return failed(self.task.project, cause), False
        return answer

    def stop(self) -> None:
        """It takes the system a moment to free its memory. `multiprocessing` waits for that at exit."""
        self._process.kill()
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
                outcome, has_room = worker.result()
                if has_room and waiting and waiting[-1].project.size < LARGE_PROJECT_BYTES:
                    worker.give(len(waiting) - 1, waiting.pop())
                else:
                    busy.pop(worker.connection).stop()
                yield outcome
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
            outcome = judge(job, inherited[given] if inherited else given)
            connection.send((outcome, gc.get_count()[0] < MOST_OBJECTS))
