"""Checks the syntax of files on a second core, for as long as the survey keeps the first one busy.

It only saves time: a file that it has not vouched for is checked when a rule reads it.
"""

import marshal
import mmap
import multiprocessing
import os
import signal
import struct
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path

from codemod.discovery.tree import Folder, read_small
from codemod.syntax import Document, ParseError

_SUFFIXES = (".tf", ".tofu", ".tfvars")
# A proof holds for any name that is not that of JSON.
_NATIVE = Path("main.tf")
# Only the pages that are written take up memory.
_BUFFER_BYTES = 1 << 24
# Before each proof: the hash of the file's bytes and the proof's length. Then a mark that both are whole.
_HEADER = struct.Struct("qI?")

# A folder, and the names of its regular files.
_Listing = tuple[str, frozenset[str]]


class Lookahead:
    def __init__(self, first: Iterable[Folder]) -> None:
        """Raises OSError. It needs `fork`, to share its buffers and its hashes with the second process."""
        self._proofs = mmap.mmap(-1, _BUFFER_BYTES)
        self._rest = mmap.mmap(-1, _BUFFER_BYTES)
        # The end of this pipe tells the second process that the rest is there, or never will be.
        self._waits, self._tells = os.pipe()
        # As a daemon it is ended at exit, even if an interrupt has come before anyone could stop it.
        self._process = multiprocessing.Process(target=self._check, args=(_listings(first),), daemon=True)
        try:
            self._process.start()
        except OSError:
            os.close(self._tells)
            raise
        finally:
            os.close(self._waits)
        self._is_told = False

    def finish_with(self, rest: Iterable[Folder]) -> None:
        """Hand over the folders that were listed after the start. Only the first call counts."""
        if not self._is_told:
            if len(packed := marshal.dumps(_listings(rest))) <= len(self._rest):
                self._rest.write(packed)
            self._is_told = True
            os.close(self._tells)

    def stop(self) -> dict[int, bytes]:
        """The proofs so far, by the hash of the bytes that each is for."""
        self._process.kill()
        self._process.join()
        self.finish_with(())
        proofs, position = {}, 0
        with self._rest, self._proofs as buffer:
            while (header := _HEADER.unpack_from(buffer, position))[2]:
                start = position + _HEADER.size
                position = start + header[1]
                proofs[header[0]] = buffer[start:position]
        return proofs

    def _check(self, first: list[_Listing]) -> None:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        os.close(self._tells)
        buffer, position = self._proofs, 0
        for key, proof in _proofs(chain(first, self._awaited())):
            start = position + _HEADER.size
            if start + len(proof) + _HEADER.size > len(buffer):
                return
            buffer[start : start + len(proof)] = proof
            _HEADER.pack_into(buffer, position, key, len(proof), False)
            buffer[start - 1] = True
            position = start + len(proof)

    def _awaited(self) -> Iterator[_Listing]:
        os.read(self._waits, 1)
        with suppress(ValueError, EOFError, TypeError):
            yield from marshal.loads(self._rest)


def _listings(folders: Iterable[Folder]) -> list[_Listing]:
    return [(str(folder.path), folder.files - folder.special_files) for folder in folders]


def _proofs(listings: Iterable[_Listing]) -> Iterator[tuple[int, bytes]]:
    seen = set()
    for path in (f"{folder}/{name}" for folder, names in listings for name in names):
        if not path.endswith(_SUFFIXES):
            continue
        try:
            data = read_small(path) or Document.read(Path(path)).data
            if (key := hash(data)) not in seen:
                seen.add(key)
                yield key, Document(_NATIVE, data).prove()
        except (OSError, ParseError):
            continue
        except MemoryError:  # The run itself will meet the file, and say so.
            return
