"""The files and the strings of one project that are neither to be quoted nor copied."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from contextlib import suppress
from enum import IntEnum
from functools import cache, cached_property
from itertools import filterfalse
from pathlib import Path
from typing import NamedTuple

from codemod.engine.privacy.git_files import GitFiles
from codemod.plan.credentials import is_harmless, is_public, is_trivial, looks_secret, names_secret
from codemod.syntax import Block, Document, Entry, ParseError, quote
from codemod.syntax.data_values import DataString, read_data
from codemod.syntax.patterns import portable
from codemod.terraform import Project, Workspace
from codemod.terraform.config.data_files import LANGUAGES
from codemod.terraform.config.paths import VAR_SUFFIXES

_TOKENS = portable(
    r'(?P<asks>\?\s*+)?(?:"(?P<string>(?:[^"\\\n]++|\\.)*+)"?|(?P<word>[\w.-]++))'
    r"(?P<assigns>[ \t]*+(?:=(?![=>])|:))?"
    r"|<<-?(?P<marker>[\w-]++)\r?\n(?P<heredoc>(?s:.*?))(?:\n[ \t]*+(?P=marker)(?![\w-])|\Z)"
    r"|(?:#|//|/\*)(?P<comment>.*)|[(}\]]"
)
_INTERPOLATION = re.compile(r"\$\{[^}]*\}?")
_WORD = re.compile(r"[^\W_]+")


class FoundString(NamedTuple):
    # As it is written, without its quotes and interpolations. A comment counts too.
    text: str
    # The argument or key that it is the value of, if any.
    name: str

    @property
    def is_credential(self) -> bool:
        """By a known form or name."""
        return looks_secret(self.text) or (names_secret(self.name) and not is_public(self.text))

    @property
    def may_be_secret(self) -> bool:
        return not is_harmless(self.text, self.name, is_prose=True)


def literals(code: str) -> list[FoundString]:
    """Each once."""
    return list(map(FoundString._make, _named_texts(code)))


def _named_texts(code: str) -> dict[tuple[str, str], None]:
    found: dict[tuple[str, str], None] = {}
    name = ""
    for asks, string, word, assigns, _, heredoc, comment in re.findall(_TOKENS, code):
        # In `a ? "b" : "c"`, the first string is no key.
        if assigns and not asks:
            name = string or word
        elif text := string or heredoc:
            found[(_INTERPOLATION.sub(" ", text) if "${" in text else text).strip(), name] = None
        elif comment:
            found[comment.strip(), ""] = None
        else:
            name = ""
    return found


# A shorter string is recognised only as a whole, or it would turn up inside everything.
_SHORTEST_EMBEDDED = 6
_MARKED = r'\b(?:sensitive|ephemeral)"?\s*[=:]\s*"?true'
_CALL = portable(r'\bsensitive\((?:"(?:[^"\\\n]|\\.)*+"|[^")])*+')


class Level(IntEnum):
    PUBLIC = 0
    VAR_FILE = 1
    # Git ignores or encrypts the file.
    WITHHELD = 2
    SENSITIVE = 3


class Occurrence(NamedTuple):
    literal: FoundString
    document: Document
    level: Level

    @property
    def place(self) -> str:
        """Where the file first has the string or, if it spells that otherwise, its longest word."""
        code, text = self.document.text, self.literal.text
        line, _ = self.document.position(code.find(text if text in code else _longest_word(text)))
        return f"{self.document.path.name}:{line}"

    @property
    def is_secret(self) -> bool:
        """The better a string is guarded, the less it takes."""
        text, name = self.literal
        if self.level is Level.SENSITIVE:
            return not is_trivial(text)
        if self.level is Level.PUBLIC:
            return self.literal.is_credential
        return not is_harmless(text, name, is_prose=self.level is Level.VAR_FILE)


class WordIndex:
    """Strings by their longest word. Of those that files repeat under one name, the first stands for all."""

    def __init__(self) -> None:
        self._by_word: dict[str, list[Occurrence]] = defaultdict(list)
        self._added: dict[Level, set[tuple[str, str]]] = defaultdict(set)

    def add(self, strings: Iterable[tuple[str, str]], document: Document, level: Level) -> None:
        added = self._added[level]
        for found in filterfalse(added.__contains__, strings):
            added.add(found)
            self._by_word[_longest_word(found[0])].append(Occurrence(FoundString(*found), document, level))

    def within(self, text: str) -> Iterator[Occurrence]:
        """The strings that the text is or holds."""
        for word in dict.fromkeys(["", *_WORD.findall(text)]):
            for source in self._by_word.get(word, ()):
                known = source.literal.text
                if known == text or (len(known) >= _SHORTEST_EMBEDDED and known in text):
                    yield source


def _longest_word(text: str) -> str:
    return text if text.isalnum() else max(_WORD.findall(text), key=len, default="")


class Confidential:
    """It goes by the files as they were before any fix, and reads nothing until it is asked."""

    def __init__(
        self, project: Project, read: Callable[[Path], Document], data: Mapping[Path, Document]
    ) -> None:
        """`data` grows as data files are read. Their strings are guarded as those of var-files are."""
        self.project = project
        self.data = data
        self._data_indexed = 0
        self._read = read
        self._git = GitFiles()
        self._var_files = {path for config in project.configs for path in config.input_files}
        self.level = cache(self._level)

    def _level(self, path: Path) -> Level:
        if any(map(self._git.is_withheld, {path, self.project.links.get(path, path)})):
            return Level.WITHHELD
        is_var_file = path in self._var_files or path.name.endswith(VAR_SUFFIXES)
        is_var_file = is_var_file or self.project.is_data(path)
        return Level.VAR_FILE if is_var_file else Level.PUBLIC

    def text(self, path: Path) -> str:
        """Empty for a file that is new, or cannot be read."""
        document = self._documents.get(path)
        return document.text if document else ""

    def strings(self, path: Path) -> Iterable[FoundString]:
        is_data = self.project.is_data(path) and path in self.data
        return _data_strings(self.data[path]) if is_data else literals(self.text(path))

    def as_code(self, path: Path, text: str) -> str:
        """New text for a file, as HCL. In YAML a string may have other quotes, or none."""
        is_bare = self.project.is_data(path) and not text.startswith('"')
        return quote(text.strip("'")) if is_bare else text

    @property
    def guarded(self) -> WordIndex:
        """The strings of sensitive values, var-files, data files, and the files that git withholds."""
        if self._data_indexed < len(self.data):
            for document in list(self.data.values())[self._data_indexed :]:
                level = max(self.level(document.path), Level.VAR_FILE)
                self._guarded.add(_data_strings(document), document, level)
            self._data_indexed = len(self.data)
        return self._guarded

    @cached_property
    def _guarded(self) -> WordIndex:
        index = WordIndex()
        for document in self._documents.values():
            if level := self.level(document.path):
                index.add(_named_texts(document.text), document, level)
            for start, end in self._sensitive_spans(document):
                index.add(_named_texts(document.text[start:end]), document, Level.SENSITIVE)
        return index

    @cached_property
    def public(self) -> WordIndex:
        index = WordIndex()
        for document in self._documents.values():
            if not self.level(document.path):
                index.add(_named_texts(document.text), document, Level.PUBLIC)
        return index

    @cached_property
    def sensitive_names(self) -> set[str]:
        """Those of the sensitive variables of any module."""
        names: set[str] = set()
        for document in self._documents.values():
            if b"true" in document.data and (b"sensitive" in document.data or b"ephemeral" in document.data):
                text = document.text
                headers = list(re.finditer(r'(?m)^\W*?(\w+)[ \t]+"?([\w-]+)"?[ \t]*\{', text))
                for header, after in zip(headers, [*headers[1:], None], strict=False):
                    body = text[header.end() : after.start() if after else len(text)]
                    if header[1] == "variable" and re.search(_MARKED, body):
                        names.add(header[2])
                if document.path.suffix == ".json":
                    names.update(_marked_in_json(document))
        return names

    @cached_property
    def _documents(self) -> dict[Path, Document]:
        documents = {}
        for path in dict.fromkeys(self.project.files()):
            with suppress(OSError, ParseError):
                documents[path] = self._read(path)
        return documents

    def _sensitive_spans(self, document: Document) -> Iterator[tuple[int, int]]:
        if b"sensitive(" in document.data:
            yield from (call.span() for call in re.finditer(_CALL, document.text))
        names = self.sensitive_names
        if not names or not (document.is_json or any(name in document.text for name in names)):
            return
        is_var_file = document.path in self._var_files
        with suppress(ParseError):
            for entry in document.outline:
                if is_var_file and entry.type in names:
                    yield entry.start, entry.end
                elif entry.type == "variable" and names.intersection(entry.labels):
                    yield from _arguments(document, entry, {"default"})
                elif entry.type == "module":
                    yield from _arguments(document, entry, names)


def _data_strings(document: Document) -> Iterator[FoundString]:
    """Of a file that is neither YAML nor JSON: its lines, and their parts between separators."""
    try:
        waiting = [("", read_data(document.text, LANGUAGES[document.path.suffix]))]
    except (KeyError, ParseError):
        for line in re.finditer(r"\S(?:.*\S)?", document.text):
            first, *rest = (part.strip("\"' ") for part in re.split("[=:,]", line[0]))
            yield FoundString(line[0], "")
            yield from (FoundString(part, first) for part in rest if part)
            yield from [FoundString(first, "")] if first and "," in line[0] else ()
        return
    for name, tree in waiting:
        if isinstance(tree, dict):
            waiting += tree.items()
        elif isinstance(tree, list):
            waiting += ((name, item) for item in tree)
        elif isinstance(tree, DataString) and tree.literal:
            yield FoundString(tree.literal, name)
        elif isinstance(tree, str) and tree.strip():
            yield FoundString(tree.strip(), name)


def _arguments(document: Document, entry: Entry, names: Set[str]) -> Iterator[tuple[int, int]]:
    text = document.text[entry.start : entry.end]
    written = sorted(name for name in names if name in text)
    if written and isinstance(block := document.item(entry), Block):
        yield from ((each.start, each.end) for each in map(block.body.attribute, written) if each)


def _marked_in_json(document: Document) -> Iterator[str]:
    with suppress(ParseError):
        for entry in document.outline:
            if entry.type == "variable" and re.search(_MARKED, document.text[entry.start : entry.end]):
                yield from entry.labels


_latest: list[Confidential] = []


def confidential(workspace: Workspace) -> Confidential:
    """Projects are checked one after the other, so only the latest is remembered."""
    if (
        not _latest
        or _latest[0].project is not workspace.project
        or _latest[0].data is not workspace.data.seen
    ):
        _latest[:] = [Confidential(workspace.project, workspace.read_original, workspace.data.seen)]
    return _latest[0]
