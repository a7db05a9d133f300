"""The working text of many files, to which fixes are applied whole or not at all."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from codemod.edit.errors import EditError
from codemod.edit.file_buffer import FileBuffer
from codemod.edit.intents import AttributeToBlock, BlockToAttribute, Edit
from codemod.edit.splices import Replacement, spliced
from codemod.edit.text import style_near
from codemod.syntax import Document, ParseError, Site
from codemod.syntax.errors import Fault


class FileChange(NamedTuple):
    """`before` is None for a new file."""

    path: Path
    before: bytes | None
    after: bytes


class Preview:
    """What a fix does when it is the only one. Raises EditError if it cannot be made."""

    def __init__(self, edits: Sequence[Edit]) -> None:
        transaction = Transaction(is_for_one_edit=len(edits) == 1)
        transaction.apply(edits)
        buffers = list(transaction._buffers.values())
        self.edits = edits
        self.replacements = transaction.replacements()
        self._buffers = buffers if all(each.is_portable for each in buffers) else []


class Transaction:
    """Edits name places in the original documents, and apply one after another. Nothing is written."""

    def __init__(self, *, is_for_one_edit: bool = False) -> None:
        self._is_for_one_edit = is_for_one_edit
        self._buffers: dict[Path, FileBuffer] = {}
        # The first name under which each file was met, so that one that is reached twice is edited once.
        self._names: dict[Path, Path] = {}
        self._real_names: dict[str, Path] = {}

    def apply(self, edits: Sequence[Edit], preview: Preview | None = None) -> None:
        """Apply one fix, whole or not at all.

        Raises Conflict if an earlier edit is in the way, and EditError if an edit cannot be made or
        fails its checks. The transaction is then as it was. With the fix's `preview`, code that
        no other fix has edited is not edited a second time.
        """
        if preview and preview.edits is edits and self._take(preview._buffers):
            return
        touched: dict[Path, FileBuffer] = {}
        try:
            for edit in sorted(edits, key=_turn):
                self._apply(edit, edits, touched)
        except BaseException:
            for buffer in touched.values():
                buffer.settle(keep=False)
            raise
        self._buffers.update(touched)
        for buffer in touched.values():
            buffer.settle(keep=True)

    def replacements(self) -> dict[Path, list[Replacement]]:
        """The ranges of each original text that change, in order. It reads only the edited items."""
        found = {buffer.document.path: buffer.replacements() for buffer in self._buffers.values()}
        return {path: ranges for path, ranges in found.items() if ranges}

    def changes(self) -> list[FileChange]:
        """The files that differ from their originals, in the order in which they were first edited."""
        changes = []
        for buffer in self._buffers.values():
            document = buffer.document
            after = spliced(document.text, buffer.replacements()).encode("utf-8", "surrogateescape")
            if after != document.data:
                changes.append(FileChange(document.path, None if buffer.is_new else document.data, after))
        return changes

    def _take(self, buffers: Sequence[FileBuffer]) -> bool:
        own = {}
        for other in buffers:
            key = self._first_name(other.document.path)
            own[key] = self._buffers.get(key) or FileBuffer(other.document, is_new=False)
            if not own[key].can_take(other):
                return False
        for buffer, other in zip(own.values(), buffers, strict=True):
            buffer.take(other)
        self._buffers |= own
        return bool(buffers)

    def _apply(self, edit: Edit, fix: Sequence[Edit], touched: dict[Path, FileBuffer]) -> None:
        source = _source(edit)
        path = source if isinstance(source, Path) else source.path
        try:
            key = self._first_name(path)
            buffer = touched[key] = touched.get(key) or self._buffers.get(key) or _open(source, fix)
            if isinstance(source, Path) and not buffer.is_new:
                raise EditError("the file exists already")
            if isinstance(source, Document) and source.data != buffer.document.data:
                raise EditError("the file changed while it was being read")
            buffer.apply(edit, is_only=self._is_for_one_edit)
        except (EditError, ParseError, Fault) as error:
            kind = type(error) if isinstance(error, EditError) else EditError
            line = edit.target.line if isinstance(edit.target, Site) else None
            raise kind(error.message, path, line) from None

    def _first_name(self, path: Path) -> Path:
        """Most transactions know one name only, and need not ask the disk."""
        if not self._names:
            self._names[path] = path
        elif path not in self._names:
            for name in (path,) if self._real_names else (*self._names, path):
                self._names[name] = self._real_names.setdefault(os.path.realpath(name), name)
        return self._names[path]


def _turn(edit: Edit) -> int:
    """Reshaping copies code, which no edit can find afterwards. So it comes last, from the inside out."""
    if isinstance(edit, AttributeToBlock | BlockToAttribute):
        return edit.target.node.end - edit.target.node.start
    return 0


def _source(edit: Edit) -> Document | Path:
    return edit.target.document if isinstance(edit.target, Site) else edit.target


def _open(source: Document | Path, fix: Sequence[Edit]) -> FileBuffer:
    if isinstance(source, Document):
        if not source.editable:
            raise EditError("a configuration in JSON is usually generated, so it is never edited")
        return FileBuffer(source, is_new=False)
    if os.path.lexists(source):
        raise EditError("the file exists already")
    # A new file takes the line ends of a file that the same fix edits.
    model = next((each for each in map(_source, fix) if isinstance(each, Document)), None)
    newline = style_near(model, 0).newline if model else None
    return FileBuffer(Document(source, b""), is_new=True, newline=newline)
