"""Installed modules: the copies that `terraform get` or `--fetch-modules` has downloaded.

A copy is known by its content, so the roots that install the same code share one parsed module.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from codemod.syntax import Document, ParseError
from codemod.terraform.config.coverage import UnseenModule
from codemod.terraform.config.data_files import DataFiles
from codemod.terraform.config.modules import InstalledDocument, Module

_MOST_KEPT = 2048


@dataclass(frozen=True, slots=True)
class FolderCode:
    """The files of one folder."""

    digest: str
    # In any one of the places where they are installed.
    files: tuple[Path, ...] = field(compare=False)


@dataclass(frozen=True, slots=True)
class Copy:
    """A module, with all that it calls."""

    digest: str
    code: FolderCode = field(compare=False)
    # By the name of the call.
    children: Mapping[str, Copy] = field(compare=False)
    # Empty unless a registry or a tag gives it.
    release: str = field(compare=False)
    # If it reads files: any one of the folders in which it is installed with just these.
    home: Path | None = field(default=None, compare=False)


class Pin(NamedTuple):
    """The name of a call, with its source and its version as they are written."""

    name: str
    source: str
    version: str


class Installs(NamedTuple):
    """The copies for one call in the user's code."""

    # They hold only while the calls of its module read thus: the applied revision may have had others.
    pins: tuple[Pin, ...]
    # By the folder in which `init` runs, and the names of the calls from there, joined by dots.
    copies: Mapping[tuple[Path, str], Copy]
    # For the roots that have not installed it.
    fetched: Copy | None
    # No root lacks a copy.
    is_complete: bool
    # How to list the call if its copies have to be set aside.
    call: UnseenModule


class UnitSource(NamedTuple):
    """The remote module that a Terragrunt unit runs as its root."""

    copy: Copy
    # How to list the unit if the copy has to be set aside.
    call: UnseenModule
    # Each var-file that comes with the module and loads by itself, with each variable that it sets.
    settings: tuple[tuple[str, str], ...]


class InstalledModule(Module):
    editable = False

    def __init__(
        self, code: FolderCode, children: Mapping[str, Copy], release: str = "", home: Path | None = None
    ) -> None:
        documents = _documents(code)
        complete = len(documents) == len(code.files)
        super().__init__(_folder(code), documents, complete=complete)
        self.children = children
        self.release = release
        self.data = DataFiles(home)
        self._data_documents: dict[Path, Document] = {}

    def data_document(self, path: Path) -> Document:
        """Raises OSError or ParseError."""
        assert self.data.top
        if path not in self._data_documents:
            name = self.folder / path.relative_to(self.data.top)
            self._data_documents[path] = InstalledDocument(name, Document.read(path).data)
        return self._data_documents[path]


@lru_cache(maxsize=_MOST_KEPT)
def installed_module(copy: Copy) -> InstalledModule:
    return InstalledModule(copy.code, copy.children, copy.release, copy.home)


def _folder(code: FolderCode) -> Path:
    """No real one, so that nothing can be written there, and no result depends on which root came first."""
    return Path(f"<installed {code.digest}>")


@lru_cache(maxsize=_MOST_KEPT)
def _documents(code: FolderCode) -> list[Document]:
    try:
        return [InstalledDocument(_folder(code) / file.name, Document.read(file).data) for file in code.files]
    except (OSError, ParseError):
        return []
