"""The processes that judge projects."""

import gc
import multiprocessing
import os
import signal
from collections.abc import Generator, Mapping
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from typing import Any

from codemod.collector import THRESHOLDS
from codemod.engine.loop.job import Job, Task
from codemod.engine.loop.project import failed, judge
from codemod.engine.results import Outcome
from codemod.memory import is_out_of_memory, silence_failed_cleanups
from codemod.orphans import end_with_parent

# A new process is quicker than a search for garbage. So a worker takes only one project of so many bytes,
LARGE_PROJECT_BYTES = 1_000_000
# and none once it holds so many objects, which is about 130 MB.
MOST_OBJECTS = 800_000
# To hand over a small project takes about as long as to judge it, so they go in bundles of so many bytes.
BUNDLE_BYTES = 60_000
# Towards the end the bundles shrink, so that the workers finish together.
_BUNDLES_IN_RESERVE = 4

_EXIT_OUT_OF_MEMORY = 12
_KILLED = "A worker process was killed, perhaps for lack of memory."


class _Worker:
    def __init__(self, job: Job, tasks: Mapping[int, Task]) -> None:
        """`tasks` are all that it may be given, by identity."""
        self.bundle: list[Task] = []
        # A forked process has the tasks already, and to pickle their paths is slow.
        self._inherits = multiprocessing.get_start_method() == "fork"
        inherited = tasks if self._inherits else {}
        self.connection, theirs = multiprocessing.Pipe()
        with theirs:
            self._process = multiprocessing.Process(target=_serve, args=(job, inherited, theirs))
            self._process.start()

    def give(self, bundle: list[Task]) -> None:
        self.bundle = bundle
        with suppress(OSError):  # If it has died, `result` says so.
            self.connection.send(list(map(id, bundle)) if self._inherits else bundle)

    def result(self) -> tuple[list[Outcome], bool]:
        """The outcomes, or none if the process has died, and whether it can take more."""
        try:
            answer: tuple[list[Outcome], bool] = self.connection.recv()
        except (EOFError, OSError):
            self._process.join(timeout=5)
            if self._process.exitcode == _EXIT_OUT_OF_MEMORY:
                raise MemoryError from None
            return [], False
        return answer

    def stop(self) -> None:
        """It takes the system a moment to free its memory. `multiprocessing` waits for that at exit."""
        self._process.kill()
        self.connection.close()


def share_out(job: Job, waiting: list[Task], count: int) -> Generator[Outcome, None, None]:
    """Takes the tasks from the end of the list. If no process can be started, the rest stays there."""
    tasks = {id(task): task for task in waiting}
    busy: dict[Any, _Worker] = {}
    room = BUNDLE_BYTES
    try:
        while True:
            with suppress(OSError):
                while waiting and len(busy) < count:
                    worker = _Worker(job, tasks)
                    busy[worker.connection] = worker
                    worker.give(_bundle(waiting, room, count))
            if not busy:
                return
            for worker in [busy[connection] for connection in wait(busy)]:
                outcomes, has_room = worker.result()
                if not outcomes and len(worker.bundle) > 1:
                    # From now on they go singly, which shows the project that is to blame.
                    waiting += worker.bundle
                    room = 0
                elif not outcomes:
                    outcomes = [failed(worker.bundle[0].project, _KILLED)]
                if has_room and waiting and waiting[-1].project.size < LARGE_PROJECT_BYTES:
                    worker.give(_bundle(waiting, room, count))
                else:
                    busy.pop(worker.connection).stop()
                yield from outcomes
    finally:
        for worker in busy.values():
            worker.stop()


def _bundle(waiting: list[Task], room: int, workers: int) -> list[Task]:
    most = len(waiting) // (workers * _BUNDLES_IN_RESERVE)
    bundle = [waiting.pop()]
    room -= bundle[0].project.size
    while len(bundle) < most and waiting[-1].project.size < room:
        room -= waiting[-1].project.size
        bundle.append(waiting.pop())
    return bundle


def _serve(job: Job, inherited: Mapping[int, Task], connection: Connection) -> None:
    """To tell of a lack of memory by the exit code takes none."""
    silence_failed_cleanups()
    try:
        _judge_bundles(job, inherited, connection)
    except MemoryError:
        os._exit(_EXIT_OUT_OF_MEMORY)
    except Exception as error:
        if is_out_of_memory(error):
            os._exit(_EXIT_OUT_OF_MEMORY)
        raise


def _judge_bundles(job: Job, inherited: Mapping[int, Task], connection: Connection) -> None:
    gc.freeze()
    gc.set_threshold(*THRESHOLDS)
    # Ctrl-C reaches the whole process group. Workers end without a word, and the parent reports it.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    end_with_parent()
    with suppress(EOFError, OSError):
        while True:
            outcomes = [judge(job, inherited[given] if inherited else given) for given in connection.recv()]
            connection.send((outcomes, gc.get_count()[0] < MOST_OBJECTS))
