"""`--baseline`: the findings that are known already, and are neither reported nor fixed."""

import hashlib
import json
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from codemod.edit import WriteError, write_files
from codemod.engine.paths import relative
from codemod.engine.results import FindingKey, ReportedFinding
from codemod.errors import UsageError
from codemod.syntax import Document, ParseError
from codemod.syntax.decoding import decode

VERSION = 1
_FIX_FILES = "fix_files"


class BaselineEntry(NamedTuple):
    """It has no line, so that lines may move."""

    path: str
    address: str
    rule: str
    # A digest, since a subject may repeat a value.
    subject: str


@dataclass(frozen=True, slots=True)
class Baseline:
    file: Path
    # The folder that the paths in it start from.
    base: Path
    # Each with the files that its fixes would edit.
    entries: Mapping[BaselineEntry, frozenset[str]]
    # None if the file does not exist yet.
    stored: bytes | None = None

    @classmethod
    def read(cls, file: Path, base: Path, *, may_be_new: bool = False) -> "Baseline":
        """Raises UsageError."""
        try:
            data = Document.read(file).data
            return cls(file, base, _parse(data), data)
        except FileNotFoundError:
            if may_be_new:
                return cls(file, base, {})
            cause = "no such file. `tfmend check --baseline FILE --write-baseline` makes one"
        except OSError as error:
            cause = f"cannot be read: {error.strerror}"
        except ParseError as error:
            cause = f"cannot be read: {error.message.rstrip('.')}"
        except json.JSONDecodeError as error:
            cause = f"line {error.lineno}, column {error.colno}: not valid JSON: {error.msg}"
        except RecursionError:
            cause = "nested too deeply"
        except ValueError as error:
            cause = str(error)
        raise UsageError(f"--baseline {file}: {cause}.")

    def holds(self, key: FindingKey, fix_files: Iterable[Path]) -> bool:
        """A known problem is new again where it comes from another file, such as a new environment's."""
        entry = self._entry(key)
        if (known := self.entries.get(entry)) is None:
            return False
        return not known or known.union([entry.path]).issuperset(self._names(fix_files))

    def updated(
        self, findings: Iterable[ReportedFinding], was_checked: Callable[[str, Path], bool]
    ) -> "Baseline":
        """With these findings in the place of those of the rules and files that were checked."""
        entries = {
            entry: files
            for entry, files in self.entries.items()
            if not was_checked(entry.rule, self.base / entry.path)
        }
        for finding in findings:
            entry = self._entry(finding.key)
            files = self._names(finding.fix.paths if finding.fix else ())
            entries[entry] = files.union(entries.get(entry, ()))
        return replace(self, entries=entries)

    def write(self) -> None:
        """One finding a line and in order, so that a diff shows what came and went. Raises UsageError."""
        lines = (
            json.dumps({**entry._asdict(), _FIX_FILES: sorted(self.entries[entry])})
            for entry in sorted(self.entries)
        )
        findings = ",".join(f"\n    {line}" for line in lines)
        data = f'{{\n  "version": {VERSION},\n  "findings": [{findings}\n  ]\n}}\n'.encode()
        try:
            self.file.parent.mkdir(parents=True, exist_ok=True)
            write_files([(self.file.absolute(), self.stored, data)] if data != self.stored else [])
        except (OSError, WriteError) as error:
            cause = error.cause if isinstance(error, WriteError) else error.strerror
            raise UsageError(f"--baseline {self.file}: cannot be written: {cause}.") from None

    def _entry(self, key: FindingKey) -> BaselineEntry:
        # The number that tells equal keys apart depends on what else is checked.
        subject = re.sub(r"#\d+$", "", key.subject).encode("utf-8", "backslashreplace")
        digest = hashlib.sha256(subject).hexdigest()[:12] if subject else ""
        return BaselineEntry(relative(key.path, self.base), key.address, key.rule, digest)

    def _names(self, paths: Iterable[Path]) -> frozenset[str]:
        return frozenset(relative(path, self.base) for path in paths)


def _parse(data: bytes) -> dict[BaselineEntry, frozenset[str]]:
    """Raises ValueError."""
    stored = json.loads(decode(data))
    version = stored.get("version") if isinstance(stored, dict) else None
    if type(version) is int and version > VERSION:
        raise ValueError(f"it has format {version}, and this tfmend reads format {VERSION}. Upgrade tfmend")
    if type(version) is not int or version != VERSION or not isinstance(stored.get("findings"), list):
        raise ValueError(f'not a baseline: expected an object with "version": {VERSION} and "findings"')
    entries: dict[BaselineEntry, frozenset[str]] = {}
    for number, item in enumerate(stored["findings"], 1):
        fields = [item.get(name) for name in BaselineEntry._fields] if isinstance(item, dict) else [None]
        files = item.get(_FIX_FILES) if isinstance(item, dict) else None
        if not isinstance(files, list) or not all(isinstance(each, str) for each in (*fields, *files)):
            wanted = ", ".join(BaselineEntry._fields)
            raise ValueError(f"finding {number} needs the strings {wanted}, and the list {_FIX_FILES}")
        entry = BaselineEntry._make(fields)
        entries[entry] = frozenset(files).union(entries.get(entry, ()))
    return entries
