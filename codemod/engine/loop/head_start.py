"""Decides whether a second core is to check syntax during the survey."""

from __future__ import annotations

from contextlib import suppress
from importlib import import_module
from typing import TYPE_CHECKING, Self

from codemod.engine.loop.job import Job
from codemod.engine.loop.pool import most_workers
from codemod.terraform import library
from codemod.terraform.discovery.tree import Folder

if TYPE_CHECKING:
    from codemod.engine.loop.lookahead import Lookahead

FILES_WORTH_LOOKAHEAD = 1_000


class HeadStart:
    """Listens to the survey's walk, and starts the lookahead as soon as there are files enough."""

    def __init__(self, job: Job) -> None:
        # Filled in at the exit.
        self.proofs: dict[int, bytes] = {}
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

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        if self._lookahead:
            try:
                if kind is None:
                    _load_for_workers()
            finally:
                self.proofs |= self._lookahead.stop()

    def _start(self) -> None:
        from multiprocessing import get_start_method

        from codemod.engine.loop.lookahead import Lookahead

        if get_start_method() == "fork":
            with suppress(OSError):
                self._lookahead, self._folders = Lookahead(self._folders), []


def _load_for_workers() -> None:
    """What each worker would otherwise load for itself. Meanwhile the lookahead goes on."""
    for name in ("codemod.engine.loop.workers", "codemod.edit.sheet"):
        import_module(name)
    library.by_name()
