"""Spreads projects over processes. Each process holds one project at a time."""

import os
from collections.abc import Generator, Sequence

from codemod.collector import clear_recent_garbage
from codemod.engine.loop.job import Job, Task
from codemod.engine.loop.project import judge
from codemod.engine.results import Outcome

# A process is worth starting for this many bytes of code.
BYTES_PER_WORKER = 200_000
# Windows can wait for no more.
_MOST_WORKERS = 61


def judge_all(job: Job, tasks: Sequence[Task]) -> Generator[Outcome, None, None]:
    """One outcome for each project, in no set order."""
    if callable(job.accept):
        return _judge_here(job, tasks)
    worth = sum(task.project.size for task in tasks) // BYTES_PER_WORKER
    workers = min(most_workers(job), len(tasks), worth)
    return _judge_by_size(job, sorted(tasks, key=lambda task: task.project.size), workers)


def _judge_by_size(job: Job, waiting: list[Task], workers: int) -> Generator[Outcome, None, None]:
    """Workers take the biggest first, so that none is left to run alone at the end."""
    if workers > 1:
        from codemod.engine.loop.workers import share_out

        yield from share_out(job, waiting, workers)
    # Also what is left where no process can be started.
    yield from _judge_here(job, waiting)


def _judge_here(job: Job, tasks: Sequence[Task]) -> Generator[Outcome, None, None]:
    """What a project leaves is cleared only for the next one, so the last costs nothing."""
    for position, task in enumerate(tasks):
        if position:
            clear_recent_garbage()
        yield judge(job, task)


def most_workers(job: Job) -> int:
    return min(job.settings.jobs or cores(), _MOST_WORKERS)


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
