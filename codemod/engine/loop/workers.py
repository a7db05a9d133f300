"""The processes that judge projects."""

import gc
import multiprocessing
import signal
from collections.abc import Callable, Generator
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from typing import Any

from codemod.collector import THRESHOLDS
from codemod.engine.loop.job import Job, Task
from codemod.engine.loop.project import failed
from codemod.engine.results import Outcome
from codemod.orphans import end_with_parent

Judge = Callable[[Job, Task], Outcome]

# After a project with so many bytes, a new process is quicker than the clearing of its garbage.
LARGE_PROJECT_BYTES = 1_000_000


class _Worker:
    task: Task

    def __init__(self, job: Job, judge: Judge) -> None:
        self.connection, theirs = multiprocessing.Pipe()
        with theirs:
            self._process = multiprocessing.Process(target=_serve, args=(job, judge, theirs))
            self._process.start()

    def give(self, task: Task) -> None:
        self.task = task
        with suppress(OSError):  # If it has died, `result` says so.
            self.connection.send(task)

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


def share_out(job: Job, waiting: list[Task], count: int, judge: Judge) -> Generator[Outcome, None, None]:
    """Takes the tasks from the end of the list. If no process can be started, the rest stays there."""
    busy: dict[Any, _Worker] = {}
    try:
        while True:
            with suppress(OSError):
                while waiting and len(busy) < count:
                    worker = _Worker(job, judge)
                    busy[worker.connection] = worker
                    worker.give(waiting.pop())
            if not busy:
                return
            for worker in [busy[connection] for connection in wait(busy)]:
                project, outcome = worker.task.project, worker.result()
                if outcome and waiting and project.size < LARGE_PROJECT_BYTES:
                    worker.give(waiting.pop())
                else:
                    busy.pop(worker.connection).stop()
                yield outcome or failed(project, "A worker process was killed, perhaps for lack of memory.")
    finally:
        for worker in busy.values():
            worker.stop()


def _serve(job: Job, judge: Judge, connection: Connection) -> None:
    gc.freeze()
    gc.set_threshold(*THRESHOLDS)
    # Ctrl-C reaches the whole process group. Workers end without a word, and the parent reports it.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    end_with_parent()
    with suppress(EOFError, OSError):
        while True:
            connection.send(judge(job, connection.recv()))
