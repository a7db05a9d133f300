"""Replaces a group of files, all or none."""

import os
import re
import shutil
import signal
import stat
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from codemod.edit.errors import WriteError

# Hidden and with a foreign suffix, so Terraform never loads one.
_TEMPORARY = re.compile(r"\.tfmend-(\d{1,9})-[0-9a-f]{12}\.tmp")
_STALE_SECONDS = 3600
_SIGNALS = ("SIGINT", "SIGTERM", "SIGHUP")


@dataclass(eq=False, repr=False, slots=True)
class _StagedFile:
    path: Path
    real: Path
    before: bytes | None
    after: bytes | None
    new: Path
    # The way back is staged too: a full disk must not block it.
    old: Path
    begun: bool = False


def write_files(changes: Iterable[tuple[Path, bytes | None, bytes | None]]) -> None:
    """Turn each file from `before` into `after`, in the given order. None stands for no file.

    On a failure or an interrupt, every file is as it was. Swap `before` and `after` to undo a write.
    """
    jobs = _plan(changes)
    for folder in {job.real.parent for job in jobs}:
        _remove_stale(folder)
    with _held_signals() as received:
        try:
            for step in (_stage, _commit):
                for job in jobs:
                    with _blame(job.path):
                        step(job)
                    if received:
                        raise WriteError(job.path, "the write was interrupted")
        except BaseException:
            _roll_back(jobs)
            raise
        finally:
            for job in jobs:
                _discard(job.new)
                _discard(job.old)


def _plan(changes: Iterable[tuple[Path, bytes | None, bytes | None]]) -> list[_StagedFile]:
    jobs: dict[Path, _StagedFile] = {}
    for path, before, after in changes:
        if before == after:
            continue
        real = Path(os.path.realpath(path))
        job = _StagedFile(path, real, before, after, _temporary(real.parent), _temporary(real.parent))
        first = jobs.setdefault(real, job)
        if (first.before, first.after) != (before, after):
            raise WriteError(path, f"it is the same file as {first.path}, which gets a different change")
    return list(jobs.values())


def _temporary(folder: Path) -> Path:
    return folder / f".tfmend-{os.getpid()}-{os.urandom(6).hex()}.tmp"


def _stage(job: _StagedFile) -> None:
    _verify(job)
    model = None if job.before is None else job.real
    for temporary, data in ((job.new, job.after), (job.old, job.before)):
        if data is not None:
            _create(temporary, data, model)


def _verify(job: _StagedFile) -> None:
    if job.before is None:
        if os.path.lexists(job.path):
            raise WriteError(job.path, "the file exists already")
        return
    try:
        mode = job.real.stat().st_mode
    except FileNotFoundError:
        raise WriteError(job.path, "the file was removed since it was read") from None
    if not stat.S_ISREG(mode):
        raise WriteError(job.path, "it is not a regular file")
    # Root may write anything, so the mode bits are asked as well.
    if not mode & 0o222 or not os.access(job.real, os.W_OK):
        raise WriteError(job.path, "the file is read-only")
    if job.real.read_bytes() != job.before:
        raise WriteError(job.path, "the file changed since it was read")


def _create(path: Path, data: bytes, model: Path | None) -> None:
    mode = 0o666 if model is None else 0o600
    with open(path, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
        if model is not None:
            _copy_owner(model, path)
            shutil.copystat(model, path)
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def _copy_owner(model: Path, path: Path) -> None:
    if hasattr(os, "chown"):
        status = model.stat()
        # Apart, because a user who may not give a file away may still choose its group.
        for owner, group in ((-1, status.st_gid), (status.st_uid, -1)):
            with suppress(OSError):
                os.chown(path, owner, group)


def _commit(job: _StagedFile) -> None:
    _verify(job)
    job.begun = True
    if job.after is None:
        job.real.unlink()
    else:
        job.new.replace(job.real)


def _roll_back(jobs: list[_StagedFile]) -> None:
    failure = None
    for job in reversed(jobs):
        committed = job.begun and not (job.real if job.after is None else job.new).exists()
        try:
            if committed and job.before is None:
                job.real.unlink()
            elif committed:
                job.old.replace(job.real)
        except OSError as error:
            failure = WriteError(job.path, f"the file was changed and could not be put back: {_cause(error)}")
    if failure:
        raise failure


def _discard(path: Path) -> None:
    with suppress(OSError):
        path.unlink()


def _remove_stale(folder: Path) -> None:
    """Remove what a killed run left behind, and spare the files of a run that is at work."""
    with suppress(OSError):
        for path in folder.iterdir():
            if (match := _TEMPORARY.fullmatch(path.name)) and (
                _has_ended(int(match[1])) or time.time() - path.lstat().st_ctime > _STALE_SECONDS
            ):
                _discard(path)


def _has_ended(process: int) -> bool:
    # In a container, the killed run may well have had our id.
    if process == os.getpid():
        return True
    # Only POSIX can ask: on Windows, signal 0 is Ctrl-C.
    if os.name != "posix":
        return False
    try:
        os.kill(process, 0)
    except OSError as error:
        return isinstance(error, ProcessLookupError)
    return False


@contextmanager
def _blame(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise WriteError(path, _cause(error)) from error


def _cause(error: OSError) -> str:
    return error.strerror or str(error)


@contextmanager
def _held_signals() -> Iterator[list[int]]:
    """Collect the signals that would end the process, and deliver them once the files are in order."""
    received: list[int] = []
    handlers = {}
    if threading.current_thread() is threading.main_thread():
        for number in (getattr(signal, name) for name in _SIGNALS if hasattr(signal, name)):
            if signal.getsignal(number) not in (signal.SIG_IGN, None):
                handlers[number] = signal.signal(number, lambda caught, _: received.append(caught))
    try:
        yield received
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        if received:
            signal.raise_signal(received[0])
