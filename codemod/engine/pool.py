"""Spreads projects over processes. Each process holds one project at a time."""

import gc
import os
import signal
import threading
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager

from codemod.engine.job import Job, Task
from codemod.engine.project import failed, judge
from codemod.engine.results import Outcome

# A process is worth starting for this many bytes of code.
BYTES_PER_WORKER = 200_000
# Windows can wait for no more.
_MOST_WORKERS = 61

# Trees and values stay alive for as long as their project, so frequent searches for garbage find none.
_GC_THRESHOLDS = (2_000_000, 10, 10)
_OBJECTS_WORTH_CLEARING = 150_000

_job: Job | None = None


@contextmanager
def rare_collections() -> Iterator[None]:
    saved = gc.get_threshold()
    gc.set_threshold(*_GC_THRESHOLDS)
    try:
        yield
    finally:
        gc.set_threshold(*saved)


def judge_all(job: Job, tasks: Sequence[Task]) -> Generator[Outcome, None, None]:
    """One outcome for each project, in no set order."""
    worth = sum(task.project.size for task in tasks) // BYTES_PER_WORKER
    workers = min(job.settings.jobs or _cores(), len(tasks), worth, _MOST_WORKERS)
    if workers < 2 or callable(job.accept):
        return _in_turn(job, tasks)
    return _in_pool(job, tasks, workers)


def _in_turn(job: Job, tasks: Sequence[Task]) -> Generator[Outcome, None, None]:
    """The biggest last, unless the user is asked about each."""
    ordered = tasks if callable(job.accept) else sorted(tasks, key=lambda task: task.project.size)
    return (_clear_and_judge(job, task) for task in ordered)


def _clear_and_judge(job: Job, task: Task) -> Outcome:
    """What a project leaves is cleared only for the next one, so the last costs nothing."""
    if gc.get_count()[0] > _OBJECTS_WORTH_CLEARING:
        gc.collect()
    return judge(job, task)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _in_pool(job: Job, tasks: Sequence[Task], workers: int) -> Generator[Outcome, None, None]:
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, as_completed
    from multiprocessing import active_children

    others = set(active_children())
    try:
        pool = ProcessPoolExecutor(workers, initializer=_start_worker, initargs=(job,))
    except (OSError, NotImplementedError):  # A sandbox without semaphores.
        yield from _in_turn(job, tasks)
        return
    try:
        # The biggest first, so that none of them is left to run alone at the end.
        ordered = sorted(tasks, key=lambda task: -task.project.size)
        futures = {pool.submit(_work, task): task.project for task in ordered}
        for future in as_completed(futures):
            try:
                yield future.result()
            except BrokenExecutor:
                yield failed(futures[future], "A worker process was killed, perhaps for lack of memory.")
    except BaseException:
        # The pool would wait for the projects that are under way, however long they take.
        for worker in set(active_children()) - others:
            worker.terminate()
        raise
    finally:
        pool.shutdown()


def _start_worker(job: Job) -> None:
    global _job
    _job = job
    gc.freeze()
    gc.set_threshold(*_GC_THRESHOLDS)
    # Ctrl-C reaches the whole process group. Workers end without a word, and the parent reports it.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def _work(task: Task) -> Outcome:
    assert _job
    return _clear_and_judge(_job, task)
