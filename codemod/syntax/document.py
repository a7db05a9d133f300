"""A file that is parsed only as far as someone asks, and places within it."""

import errno
import os
import re
import stat
from bisect import bisect_right
from functools import cached_property
from pathlib import Path
from typing import Final, Generic, TypeVar

from codemod.syntax.diagnosis import check_encoding
from codemod.syntax.errors import MAX_FILE_BYTES, TOO_LARGE, ParseError
from codemod.syntax.fast_check import Recognizer, scan
from codemod.syntax.json_config import parse_json
from codemod.syntax.lazy_nodes import Reader
from codemod.syntax.nodes import Attribute, Block, Entry, Node, entry_of
from codemod.syntax.parser import parse_text
from codemod.syntax.strings import BOM

# Without O_NONBLOCK, opening a named pipe waits for a writer.
READ_FLAGS = os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)

_line_ends = re.compile("\n").finditer


def read_bytes(path: Path) -> bytes:
    """Raises OSError for anything but a readable regular file, and ParseError for one too large."""
    descriptor = os.open(path, READ_FLAGS)
    try:
        status = os.fstat(descriptor)
        if not stat.S_ISREG(status.st_mode):
            raise OSError(errno.EINVAL, "not a regular file", str(path))
        if status.st_size > MAX_FILE_BYTES:
            raise ParseError(TOO_LARGE, path=path)
        data = os.read(descriptor, status.st_size + 1)
        if len(data) != status.st_size:
            # The file has changed, or its file system gives it in pieces or knows no sizes.
            with open(descriptor, "rb", buffering=0, closefd=False) as file:
                data += file.read()
        return data
    finally:
        os.close(descriptor)


class Document:
    """A file. Creating one never fails; `outline`, `item` and `check` raise ParseError."""

    def __init__(self, path: Path, data: bytes) -> None:
        self.path = path
        self.data = data
        self.is_json = path.name.endswith(".json")
        self.editable = not (self.is_json and path.name.endswith((".tf.json", ".tofu.json")))
        # The recognizer notes here what the reader needs.
        self._ends: dict[int, int] = {}
        self._items: dict[Entry, Attribute | Block] = {}
        self._outline: tuple[Entry, ...] | None = None
        self._error: ParseError | None = None
        self._checked = False

    @classmethod
    def read(cls, path: Path) -> "Document":
        """Raises OSError for anything but a readable regular file, and ParseError for one too large."""
        return cls(path, read_bytes(path))

    def __repr__(self) -> str:
        return f"Document({self.path!r})"

    @cached_property
    def text(self) -> str:
        return self.data.decode("utf-8", "surrogateescape")

    @property
    def outline(self) -> tuple[Entry, ...]:
        """The top-level items. That it succeeds does not mean that the file is valid."""
        return self._scan(validate=False) if self._outline is None else self._outline

    def item(self, entry: Entry) -> Attribute | Block:
        if self.is_json:
            self.check()
        item = self._items.get(entry)
        if item is None:
            try:
                item = self._items[entry] = self._reader.item(entry)
            except ParseError as error:
                error.path = self.path
                raise
        return item

    def check(self) -> None:
        """Raises ParseError unless the whole file is valid."""
        if not self._checked:
            self._scan(validate=True)

    def position(self, offset: int) -> tuple[int, int]:
        """Line and column, both from 1. A column counts characters; a byte order mark is not one."""
        line = max(bisect_right(self._line_starts, offset), 1)
        return line, max(offset - self._line_starts[line - 1], 0) + 1

    def line_text(self, line: int) -> str:
        """A line without its line end; empty if there is no such line."""
        starts = self._line_starts
        if not 1 <= line <= len(starts):
            return ""
        end = starts[line] - 1 if line < len(starts) else len(self.text)
        return self.text[starts[line - 1] : end].removesuffix("\r")

    @cached_property
    def _reader(self) -> Reader:
        return Reader(self.text, self._ends)

    @cached_property
    def _line_starts(self) -> list[int]:
        return [int(self.text.startswith(BOM)), *map(re.Match.end, _line_ends(self.text))]

    def _scan(self, validate: bool) -> tuple[Entry, ...]:
        if self._error is None:
            try:
                check_encoding(self.data)
                recognizer = Recognizer(self.text, self._ends)
                outline = None if self.is_json else scan(recognizer, validate, self._items)
                self._outline = self._parse() if outline is None else outline
                self._checked = validate or outline is None
                return self._outline
            except ParseError as error:
                error.path = self.path
                self._error = error
        raise self._error.with_traceback(None)

    def _parse(self) -> tuple[Entry, ...]:
        if self.is_json:
            is_test = self.path.name.endswith((".tftest.json", ".tofutest.json"))
            body = parse_json(self.text, is_configuration=is_test or not self.editable)
        else:
            body = parse_text(self.text).body
        return tuple(entry_of(self._items.setdefault(entry_of(item), item)) for item in body.items)


_Node_co = TypeVar("_Node_co", bound=Node, covariant=True)
_Other = TypeVar("_Other", bound=Node)


class Site(Generic[_Node_co]):
    """A node in its document. Sites are equal when they name the same span of the same file."""

    # Plain slots, as no others are read so often. It is the type checker that forbids assignment.
    __slots__ = ("document", "node")

    def __init__(self, document: Document, node: _Node_co) -> None:
        self.document: Final = document
        self.node: Final = node

    @property
    def path(self) -> Path:
        return self.document.path

    @property
    def text(self) -> str:
        return self.document.text[self.node._start : self.node._end]

    @property
    def line(self) -> int:
        return self.document.position(self.node.start)[0]

    @property
    def place(self) -> str:
        """For a message, such as `main.tf:3`."""
        return f"{self.path.name}:{self.line}"

    @property
    def is_multiline(self) -> bool:
        """Such code cannot go into a string, or be copied into the middle of a line."""
        return "\n" in self.text

    @property
    def column(self) -> int:
        return self.document.position(self.node.start)[1]

    def at(self, node: _Other) -> "Site[_Other]":
        """Another node of the same document."""
        return Site(self.document, node)

    def holds(self, other: "Site[Node]") -> bool:
        """Whether the other starts within it, in the same file."""
        return self.node._start <= other.node._start < self.node._end and self.path == other.path

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Site):
            return False
        mine, theirs = self.node, other.node
        if mine._start != theirs._start or mine._end != theirs._end or type(mine) is not type(theirs):
            return False
        return self.document is other.document or self.document.path == other.document.path

    def __hash__(self) -> int:
        return hash((self.document.path, self.node._start, self.node._end))

    def __repr__(self) -> str:
        return f"<Site {type(self.node).__name__} at {self.path}:{self.line}:{self.column}>"


def parses(document: Document) -> bool:
    try:
        document.check()
    except ParseError:
        return False
    return True
