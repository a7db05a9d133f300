"""Checks the syntax of files on a second core, for as long as the survey keeps the first one busy.

It only saves time: a file that it has not vouched for is checked when a rule reads it.
"""

import mmap
import multiprocessing
import signal
import struct
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from codemod.syntax import Document, ParseError
from codemod.terraform.discovery.tree import Folder, read_small

_SUFFIXES = (".tf", ".tofu", ".tfvars")
# A proof holds for any name that is not that of JSON.
_NATIVE = Path("main.tf")
# Only the pages that are written take up memory.
_BUFFER_BYTES = 1 << 24
# Before each proof: the hash of the file's bytes and the proof's length. Then a mark that both are whole.
_HEADER = struct.Struct("qI?")


class Lookahead:
    def __init__(self, folders: Sequence[Folder]) -> None:
        """Raises OSError. It needs `fork`, to share its buffer and its hashes with the second process."""
        self._buffer = mmap.mmap(-1, _BUFFER_BYTES)
        self._process = multiprocessing.Process(target=_check, args=(folders, self._buffer))
        self._process.start()

    def stop(self) -> dict[int, bytes]:
        """The proofs so far, by the hash of the bytes that each is for."""
        self._process.kill()
        self._process.join()
        proofs, position = {}, 0
        with self._buffer as buffer:
            while (header := _HEADER.unpack_from(buffer, position))[2]:
                start = position + _HEADER.size
                position = start + header[1]
                proofs[header[0]] = buffer[start:position]
        return proofs


def _check(folders: Sequence[Folder], buffer: mmap.mmap) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    position = 0
    for key, proof in _proofs(folders):
        start = position + _HEADER.size
        if start + len(proof) + _HEADER.size > len(buffer):
            return
        buffer[start : start + len(proof)] = proof
        _HEADER.pack_into(buffer, position, key, len(proof), False)
        buffer[start - 1] = True
        position = start + len(proof)


def _proofs(folders: Sequence[Folder]) -> Iterator[tuple[int, bytes]]:
    seen = set()
    for data in _contents(folders):
        if (key := hash(data)) not in seen:
            seen.add(key)
            with suppress(ParseError):
                yield key, Document(_NATIVE, data).prove()


def _contents(folders: Sequence[Folder]) -> Iterator[bytes]:
    for folder in folders:
        prefix = f"{folder.path}/"
        for name in folder.files - folder.special_files:
            if name.endswith(_SUFFIXES):
                try:
                    yield read_small(prefix + name) or Document.read(folder.path / name).data
                except (OSError, ParseError):
                    continue
