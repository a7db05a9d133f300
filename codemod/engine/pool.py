"""Spreads projects over processes."""

import gc
import sys
from collections.abc import Generator, Sequence
from contextlib import suppress
from itertools import islice
from typing import TYPE_CHECKING

from codemod.engine.check_project import check_project, failed
from codemod.engine.job import Job, Task
from codemod.engine.results import Outcome
from codemod.errors import is_out_of_memory
from codemod.processes import cores, interrupts_held, start_worker, working
from codemod.terraform.eval.budget import FRAMES_PER_LEVEL, MAX_DEPTH

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

# A process is worth starting for this many bytes of code.
BYTES_PER_WORKER = 200_000
# Windows can wait for no more.
_MOST_WORKERS = 61
_KILLED = "A worker process was killed, perhaps for lack of memory."

# In a worker, the job that all its tasks belong to.
_job: Job


def allow_deep_evaluation() -> None:
    """The evaluator has a limit of its own, which must be met before Python's."""
    sys.setrecursionlimit(max(sys.getrecursionlimit(), MAX_DEPTH * FRAMES_PER_LEVEL))


def check_projects(job: Job, tasks: Sequence[Task]) -> Generator[Outcome, None, None]:
    """One outcome for each project, in no set order."""
    worth = sum(task.project.size for task in tasks) // BYTES_PER_WORKER
    workers = min(job.settings.jobs or cores(), _MOST_WORKERS, len(tasks), worth)
    waiting = dict(enumerate(tasks))
    # Only this process can ask the user.
    if workers > 1 and not callable(job.accept):
        # The largest first, so that none is left to run alone at the end.
        waiting = dict(sorted(waiting.items(), key=lambda item: -item[1].project.size))
        # A forked worker would keep what discovery has left, and can use its room instead.
        gc.collect()
        # Some sandboxes allow no processes, or no semaphores.
        with suppress(OSError, NotImplementedError):
            yield from _share_out(job, waiting, workers)
    for task in waiting.values():
        yield check_project(job, task)


def _share_out(job: Job, waiting: dict[int, Task], workers: int) -> Generator[Outcome, None, None]:
    """A worker that dies breaks its pool. The tasks that were under way then get a pool each."""
    from concurrent.futures.process import BrokenProcessPool

    while waiting:
        with suppress(BrokenProcessPool):
            yield from _in_pool(job, waiting, [*waiting], workers)
        for suspect in [*islice(waiting, workers)]:
            try:
                yield from _in_pool(job, waiting, [suspect], 1)
            except BrokenProcessPool:
                yield failed(waiting.pop(suspect).project, _KILLED)


def _in_pool(
    job: Job, waiting: dict[int, Task], chosen: Sequence[int], workers: int
) -> Generator[Outcome, None, None]:
    """Takes each task out of `waiting` once it is done."""
    from concurrent.futures import ProcessPoolExecutor, as_completed
    from multiprocessing import Pipe

    stop, tell = Pipe(duplex=False)
    with stop, tell, ProcessPoolExecutor(workers, initializer=_start, initargs=(job, stop)) as pool:
        try:
            with interrupts_held():
                futures = {pool.submit(_work, waiting[number]): number for number in chosen}
            for future in as_completed(futures):
                outcome = future.result()
                del waiting[futures[future]]
                yield outcome
        except BaseException:
            tell.send(None)
            raise


def _start(job: Job, stop: "Connection") -> None:
    global _job
    _job = job
    start_worker(stop)
    allow_deep_evaluation()


def _work(task: Task) -> Outcome:
    working.set()
    # What outlived a collection during a large project would else stay for many more.
    if any(gc.get_count()[1:]):
        gc.collect()
    try:
        return check_project(_job, task)
    except MemoryError:
        pass
    except Exception as error:
        if not is_out_of_memory(error):
            raise
    finally:
        working.clear()
    # Only out here has the traceback let go of what filled the memory, and it takes some to tell of it.
    gc.collect()
    raise MemoryError
