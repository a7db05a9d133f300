"""The working text of many files, to which fixes are applied whole or not at all."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from codemod.edit.errors import EditError
from codemod.edit.intents import Edit
from codemod.edit.splices import Replacement, spliced
from codemod.syntax import Document, ParseError, Site
from codemod.syntax.errors import Fault

if TYPE_CHECKING:
    from codemod.edit.sheet import Sheet


class Change(NamedTuple):
    """`before` is None for a new file."""

    path: Path
    before: bytes | None
    after: bytes


class Draft:
    """Edits name places in the original documents, and apply one after another. Nothing is written."""

    def __init__(self) -> None:
        self._sheets: dict[Path, Sheet] = {}
        # The first name under which each file was met, so that one that is reached twice is edited once.
        self._names: dict[Path, Path] = {}
        self._real_names: dict[str, Path] = {}

    def apply(self, edits: Sequence[Edit]) -> tuple[Path, ...]:
        """Apply one fix, and return the files that it changed.

        Raises Conflict if an earlier edit is in the way, and EditError if an edit cannot be made or
        fails its checks. The draft is then as it was.
        """
        touched: dict[Path, Sheet] = {}
        try:
            for edit in edits:
                self._apply(edit, edits, touched)
        except BaseException:
            for sheet in touched.values():
                sheet.settle(keep=False)
            raise
        self._sheets.update(touched)
        return tuple(sheet.document.path for sheet in touched.values() if sheet.settle(keep=True))

    def replacements(self) -> dict[Path, list[Replacement]]:
        """The ranges of each original text that change, in order. It reads only the edited items."""
        found = {sheet.document.path: sheet.replacements() for sheet in self._sheets.values()}
        return {path: ranges for path, ranges in found.items() if ranges}

    def changes(self) -> list[Change]:
        """The files that differ from their originals, in the order in which they were first edited."""
        changes = []
        for sheet in self._sheets.values():
            document = sheet.document
            after = spliced(document.text, sheet.replacements()).encode("utf-8", "surrogateescape")
            if after != document.data:
                changes.append(Change(document.path, None if sheet.is_new else document.data, after))
        return changes

    def _apply(self, edit: Edit, fix: Sequence[Edit], touched: dict[Path, Sheet]) -> None:
        source = _source(edit)
        path = source if isinstance(source, Path) else source.path
        try:
            key = self._first_name(path)
            sheet = touched[key] = touched.get(key) or self._sheets.get(key) or _open(source, fix)
            if isinstance(source, Path) and not sheet.is_new:
                raise EditError("the file exists already")
            if isinstance(source, Document) and source.data != sheet.document.data:
                raise EditError("the file changed while it was being read")
            sheet.apply(edit)
        except (EditError, ParseError, Fault) as error:
            kind = type(error) if isinstance(error, EditError) else EditError
            line = edit.target.line if isinstance(edit.target, Site) else None
            raise kind(error.message, path, line) from None

    def _first_name(self, path: Path) -> Path:
        """Most drafts know one name only, and need not ask the disk."""
        if not self._names:
            self._names[path] = path
        elif path not in self._names:
            for name in (path,) if self._real_names else (*self._names, path):
                self._names[name] = self._real_names.setdefault(os.path.realpath(name), name)
        return self._names[path]


def _source(edit: Edit) -> Document | Path:
    return edit.target.document if isinstance(edit.target, Site) else edit.target


def _open(source: Document | Path, fix: Sequence[Edit]) -> Sheet:
    # Imported late: a run that has nothing to fix need not load the layout code.
    from codemod.edit.cutting import style_near
    from codemod.edit.sheet import Sheet

    if isinstance(source, Document):
        if not source.editable:
            raise EditError("a configuration in JSON is usually generated, so it is never edited")
        return Sheet(source, is_new=False)
    if os.path.lexists(source):
        raise EditError("the file exists already")
    # A new file takes the line ends of a file that the same fix edits.
    model = next((each for each in map(_source, fix) if isinstance(each, Document)), None)
    newline = style_near(model, 0).newline if model else None
    return Sheet(Document(source, b""), is_new=True, newline=newline)
