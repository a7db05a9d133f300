"""Finds and reads `modules.json`, in which Terraform lists the modules that it has installed for a root."""

import json
import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from codemod.discovery.tree import is_within
from codemod.syntax import Document, ParseError
from codemod.terraform.config.paths import as_file_name, real_path, source_path
from codemod.terraform.config.project import RootConfig
from codemod.terraform.config.sources import Source, meets, without_credentials


class UnreadModule(Exception):
    """Its text says why a call is not read."""


class Record(NamedTuple):
    source: str
    release: str
    # From the folder in which Terraform ran.
    folder: str


@dataclass(eq=False, frozen=True, slots=True)
class Manifest:
    # The folder in which Terraform ran, and the real one that holds the modules.
    start: Path
    top: Path
    # By the names of the calls from the root, joined by dots.
    records: Mapping[str, Record]

    @staticmethod
    def read(start: Path, file: Path) -> "Manifest":
        """Raises UnreadModule."""
        try:
            entries = json.loads(Document.read(file).data)["Modules"] or ()
            rows = {each["Key"]: (each["Source"], each.get("Version", ""), each["Dir"]) for each in entries}
        except OSError as error:
            raise UnreadModule(f"cannot be read: {error.strerror}") from None
        except ParseError as error:
            raise UnreadModule(f"cannot be read: {error.message}") from None
        except json.JSONDecodeError as error:
            raise UnreadModule(f"is not valid JSON at line {error.lineno}") from None
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise UnreadModule("is not a list of modules") from None
        if not all(isinstance(text, str) for key, row in rows.items() for text in (key, *row)):
            raise UnreadModule("is not a list of modules")
        return Manifest(start, real_path(file.parent), {key: Record(*row) for key, row in rows.items()})

    def locate(self, key: str, source: str, version: str) -> tuple[Path, str]:
        """The folder and the release of a call's copy. Raises UnreadModule if it is missing or stale."""
        record = self.records.get(key)
        if record is None:
            raise UnreadModule("it is not installed")
        if Source.parse(record.source) != Source.parse(source):
            raise UnreadModule(
                f"the installed copy is of another source, {without_credentials(record.source)}"
            )
        if not meets(record.release, version):
            raise UnreadModule(
                f"the installed copy is of another version, {record.release or 'which is not known'}"
            )
        return folder_within(self.top, self.start, record.folder), record.release


def folder_within(top: Path, start: Path, path: str) -> Path:
    """Raises UnreadModule unless the path leads to a folder under `top`."""
    try:
        folder = real_path(source_path(start, as_file_name(path)))
    except ValueError:
        raise UnreadModule("the folder of its copy is missing") from None
    if not is_within(folder, top):
        raise UnreadModule("its copy is said to lie outside the folder of installed modules")
    if not os.path.isdir(folder):  # noqa: PTH112
        raise UnreadModule("the folder of its copy is missing")
    return folder


def manifest_file(start: Path) -> Path:
    return start / (os.environ.get("TF_DATA_DIR") or ".terraform") / "modules" / "modules.json"


def find_manifest(config: RootConfig) -> tuple[Path, Path] | None:
    """The folder in which Terraform ran, and the file. Terragrunt may leave several: the newest counts."""
    files = ((start, manifest_file(start)) for start in _working_folders(config))
    found = [(start, file) for start, file in files if os.path.lexists(file)]
    return max(found, key=lambda each: (each[1].lstat().st_mtime, each), default=None)


def _working_folders(config: RootConfig) -> Iterator[Path]:
    yield config.home
    if config.unit:
        # Terragrunt copies all that comes before `//` in the source, and runs in what comes after.
        steps = config.root.parts
        for copy in config.unit.glob(".terragrunt-cache/*/*/"):
            yield from (copy.joinpath(*steps[first:]) for first in range(1, len(steps) + 1))
