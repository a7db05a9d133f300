"""What a large run does before its workers start: it checks syntax on a second core, and warms up."""

from __future__ import annotations

from contextlib import suppress
from importlib import import_module
from typing import TYPE_CHECKING, Self

from codemod.discovery.tree import Folder
from codemod.engine.loop.job import Job, Task
from codemod.engine.loop.pool import most_workers
from codemod.engine.loop.project import judge
from codemod.engine.results import Outcome

if TYPE_CHECKING:
    from codemod.engine.loop.lookahead import Lookahead

FILES_WORTH_LOOKAHEAD = 1_000
_SMALL_PROJECT_BYTES = 12_000
_WARM_UPS = 4


class HeadStart:
    """Listens to the survey's walk, and starts the lookahead as soon as there are files enough."""

    def __init__(self, job: Job) -> None:
        # Filled in at the exit.
        self.proofs: dict[int, bytes] = {}
        self._job = job
        self._is_waiting = most_workers(job) > 1
        self._folders: list[Folder] = []
        self._files = 0
        self._lookahead: Lookahead | None = None

    def __enter__(self) -> Self:
        return self

    def listed(self, folder: Folder) -> None:
        self._folders.append(folder)
        self._files += len(folder.files)
        if self._is_waiting and self._files >= FILES_WORTH_LOOKAHEAD:
            self._is_waiting = False
            self._start()

    def walked(self) -> None:
        if self._lookahead:
            self._lookahead.finish_with(self._folders)

    def warm_up(self, tasks: list[Task]) -> list[Outcome]:
        """Take out a few small projects and judge them. What they load and compile, the workers inherit."""
        if not self._lookahead or callable(self._job.accept):
            return []
        import_module("codemod.engine.loop.workers")
        outcomes: list[Outcome] = []
        met: set[str] = set()
        while len(outcomes) < _WARM_UPS and (small := list(filter(_is_small, tasks))):
            task = max(small, key=lambda each: len(each.project.keywords - met))
            met |= task.project.keywords
            tasks[:] = [each for each in tasks if each is not task]
            outcomes.append(judge(self._job, task))
        return outcomes

    def __exit__(self, *_: object) -> None:
        if self._lookahead:
            self.proofs |= self._lookahead.stop()

    def _start(self) -> None:
        from multiprocessing import get_start_method

        from codemod.engine.loop.lookahead import Lookahead

        if get_start_method() == "fork":
            with suppress(OSError):
                self._lookahead, self._folders = Lookahead(self._folders), []


def _is_small(task: Task) -> bool:
    """This process must not run out of memory, and `size` counts neither var-files nor plans."""
    has_inputs = task.plans or any(config.var_files or config.terragrunt for config in task.project.configs)
    return task.project.size < _SMALL_PROJECT_BYTES and not has_inputs
