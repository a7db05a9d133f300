"""The files of one project, as they were read and as fixes have since changed them."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path

from codemod.discovery.probes import Keywords
from codemod.iteration import grouped
from codemod.syntax import Document
from codemod.terraform import Project


class Disk:
    """Reads each file once, so that every pass sees the same bytes and shares the parsing.

    A symlink gets a document under its own name. An edit then tells which of the modules that share a file
    asked for it.
    """

    def __init__(self, project: Project) -> None:
        self.project = project
        self._documents: dict[Path, Document] = {}

    def read(self, path: Path) -> Document:
        if (document := self._documents.get(path)) is None:
            document = self._documents[path] = Document.read(path)
        return document

    def holds(self, document: Document) -> bool:
        """Whether this is a file as it was read, and not an edited version."""
        return self._documents.get(document.path) is document

    def real(self, path: Path) -> Path:
        return self.project.links.get(path, path) if self.project.links else path

    def names(self, path: Path) -> list[Path]:
        """All the names under which the project loads this file. Empty if it does not load it."""
        return self._names.get(self.real(path), [])

    @cached_property
    def _names(self) -> dict[Path, list[Path]]:
        loaded = [path for files in self.project.modules.values() for path in files]
        loaded += [path for config in self.project.configs for path in config.input_files]
        loaded += [path for tests in self.project.tests.values() for path in tests]
        loaded += self.project.data_files
        return grouped((self.real(path), path) for path in dict.fromkeys(loaded))


class Sources:
    """One version of a project's text."""

    def __init__(self, disk: Disk, edited: Mapping[Path, Document] | None = None) -> None:
        self.disk = disk
        self.edited = edited or {}

    def with_documents(self, documents: Iterable[Document]) -> "Sources":
        edited = dict(self.edited)
        for document in documents:
            edited |= {name: Document(name, document.data) for name in self.disk.names(document.path)}
            edited[document.path] = document
        return Sources(self.disk, edited)

    def changed_since(self, earlier: "Sources") -> dict[Path, Document]:
        return {path: now for path, now in self.edited.items() if now is not earlier.edited.get(path)}

    def keywords(self, sought: Keywords) -> frozenset[str]:
        """Those that the project holds, or that an edit has brought in."""
        found = (sought.found_in(document.data) for document in self.edited.values())
        return self.disk.project.keywords.union(*found)
