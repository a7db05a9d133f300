import errno
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from codemod.edit import WriteError, write_files

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files and signals")

OLD = {"a.tf": b"old a", "c.tf": b"old c", "gone.tf": b"old"}
NEW = {"a.tf": b"new a", "b.tf": b"new b", "c.tf": b"new c"}
ORDER = ["a.tf", "b.tf", "gone.tf", "c.tf"]

# Sends itself a signal just after the given call of an `os` function.
SIGNALLED_WRITE = f"""
import os, signal, sys
from pathlib import Path
from codemod.edit import write_files

name, function, calls = sys.argv[1], sys.argv[2], iter(range(int(sys.argv[3]), -99, -1))
real = getattr(os, function)
def call(*arguments):
    real(*arguments)
    if next(calls) == 1:
        signal.raise_signal(getattr(signal, name))
setattr(os, function, call)
signal.signal(signal.SIGINT, signal.default_int_handler)
write_files([(Path(name), {OLD}.get(name), {NEW}.get(name)) for name in {ORDER}])
"""


@pytest.fixture
def changes(tmp_path):
    for name, data in OLD.items():
        (tmp_path / name).write_bytes(data)
    return [(tmp_path / name, OLD.get(name), NEW.get(name)) for name in ORDER]


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def fail_on_call(monkeypatch, owner, name, number, error):
    real, calls = getattr(owner, name), []

    def call(*arguments):
        calls.append(arguments)
        if len(calls) == number:
            raise error
        return real(*arguments)

    monkeypatch.setattr(owner, name, call)


def signalled_write(folder, name, function, call):
    command = [sys.executable, "-c", SIGNALLED_WRITE, name, function, str(call)]
    return subprocess.run(command, cwd=folder, capture_output=True, check=False).returncode


def test_a_group_is_written_and_undone(tmp_path, changes):
    write_files(changes)
    assert contents(tmp_path) == NEW
    write_files([(path, after, before) for path, before, after in reversed(changes)])
    assert contents(tmp_path) == OLD


def test_a_thread_can_write(tmp_path, changes):
    with ThreadPoolExecutor() as pool:
        pool.submit(write_files, changes).result()
    assert contents(tmp_path) == NEW


@posix
def test_mode_and_owner_stay_and_the_time_moves(tmp_path, changes):
    path = tmp_path / "a.tf"
    path.chmod(0o751)
    os.utime(path, (1, 1))
    if os.geteuid() == 0:
        os.chown(path, 1234, 4321)
    before = path.stat()
    write_files(changes)
    after = path.stat()
    assert (after.st_mode, after.st_uid, after.st_gid) == (before.st_mode, before.st_uid, before.st_gid)
    assert after.st_mtime > 1
    assert (tmp_path / "b.tf").stat().st_mode == (tmp_path / "c.tf").stat().st_mode


@posix
def test_a_symlink_stays_and_its_file_is_written_once(tmp_path, changes):
    link = tmp_path / "link.tf"
    link.symlink_to("a.tf")
    with pytest.raises(WriteError, match="same file"):
        write_files([(link, b"old a", b"other"), *changes])
    write_files([(link, b"old a", b"new a"), *changes])
    assert link.is_symlink()
    assert contents(tmp_path) == NEW | {"link.tf": b"new a"}


@pytest.mark.parametrize(
    ("name", "spoil", "cause"),
    [
        ("c.tf", lambda path: path.chmod(0o444), "read-only"),
        ("c.tf", lambda path: path.write_bytes(b"old C"), "changed since it was read"),
        ("c.tf", Path.unlink, "removed since it was read"),
        ("b.tf", Path.touch, "exists already"),
    ],
)
def test_one_bad_file_stops_the_group(tmp_path, changes, name, spoil, cause):
    spoil(tmp_path / name)
    before = contents(tmp_path)
    with pytest.raises(WriteError, match=cause) as caught:
        write_files(changes)
    assert caught.value.path == tmp_path / name
    assert contents(tmp_path) == before


@posix
def test_a_named_pipe_is_never_opened(tmp_path):
    os.mkfifo(tmp_path / "pipe.tf")
    with pytest.raises(WriteError, match="not a regular file"):
        write_files([(tmp_path / "pipe.tf", b"", b"a")])


def test_a_file_saved_during_the_write_keeps_what_was_saved(tmp_path, changes, monkeypatch):
    replace = Path.replace

    def replace_and_save(source, target):
        (tmp_path / "c.tf").write_bytes(b"saved")
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", replace_and_save)
    with pytest.raises(WriteError, match="changed since"):
        write_files(changes)
    assert contents(tmp_path) == OLD | {"c.tf": b"saved"}


@pytest.mark.parametrize(
    ("owner", "function", "call"),
    [*((os, "fsync", n) for n in range(1, 7)), *((Path, "replace", n) for n in range(1, 4))],
)
def test_a_full_disk_at_any_step_changes_nothing(tmp_path, changes, monkeypatch, owner, function, call):
    fail_on_call(monkeypatch, owner, function, call, OSError(errno.ENOSPC, "No space left on device"))
    with pytest.raises(WriteError, match=r"\.tf: No space left"):
        write_files(changes)
    assert contents(tmp_path) == OLD


@posix
def test_a_write_that_the_system_cuts_short_changes_nothing(tmp_path, changes):
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (3, 3))"
    script = SIGNALLED_WRITE.replace("write_files([", f"{limit}\nwrite_files([")
    command = [sys.executable, "-B", "-c", script, "SIGINT", "fsync", "0"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, check=False)
    assert b"WriteError: a.tf: " in result.stderr
    assert contents(tmp_path) == OLD


def test_a_failed_roll_back_is_named(tmp_path, changes, monkeypatch):
    for _ in range(2):
        fail_on_call(monkeypatch, Path, "replace", 2, OSError(errno.EIO, "Input/output error"))
    with pytest.raises(WriteError, match=r"a\.tf: the file was changed and could not be put back"):
        write_files(changes)


@posix
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
@pytest.mark.parametrize(("function", "call"), [("fsync", 2), ("replace", 1), ("replace", 3)])
def test_an_interrupt_rolls_back_and_then_ends_the_process(tmp_path, changes, name, function, call):
    assert signalled_write(tmp_path, name, function, call) == -getattr(signal, name)
    assert contents(tmp_path) == OLD


@posix
def test_after_a_kill_files_are_whole_and_the_next_write_cleans_up(tmp_path, changes):
    assert signalled_write(tmp_path, "SIGKILL", "replace", 1) == -signal.SIGKILL
    left = contents(tmp_path)
    hidden = [name for name in left if name.startswith(".")]
    assert hidden
    assert all(name.endswith(".tmp") for name in hidden)
    assert {name: left[name] for name in left.keys() - hidden} == OLD | {"a.tf": b"new a"}
    write_files(changes[1:])
    assert contents(tmp_path) == NEW


def test_the_files_of_a_running_writer_are_spared(tmp_path, changes):
    name = f".tfmend-{os.getppid()}-0123456789ab.tmp"
    (tmp_path / name).touch()
    write_files(changes)
    assert contents(tmp_path) == NEW | {name: b""}
