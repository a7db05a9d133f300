"""The few facts that discovery needs from a file, read from its outline and never from a full parse.

A file that does not parse still gives its probable answers. Its error is for whoever reads the module.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import ahocorasick  # type: ignore[import-not-found]

from codemod.syntax import Attribute, Block, Document, Entry, Parenthesized, ParseError, Template
from codemod.syntax.decoding import decode, encoding_name
from codemod.terraform.config.references import FILE_FUNCTIONS

# The name of a `module` block, and its source.
NamedSource = tuple[str, str]

_LOCAL_SOURCE = re.compile(rb'source(?:"?\s*[=:]\s*"\.|\s*(?:/\*|=\s*[(</]))')
# A value that is no plain string. `var.x` and the like in an argument of another block cost only a parse.
_COMPUTED_SOURCE = re.compile(rb'source(?<![\w.-]source)"?\s*[=:]\s*(?:[^"\s=]|"[^"\n]*?[$%]\{)')
_MODULE = re.compile(rb'module(?:[ \t]*+["/]|[ \t]++[\w-]++[ \t]*\{)')
_PROVIDER = re.compile(rb'provider(?:[ \t]+["\w/]|"\s*:)')
# As one pattern, these two would have no fixed start, and the search would take ten times as long.
_BACKEND = re.compile(rb'backend(?:[ \t]+["\w/]|"\s*:)')
_CLOUD = re.compile(rb'cloud(?:[ \t]*\{|"\s*:)')
# So this one starts at the "file" in each function's name, and looks back from there.
_AROUND_FILE = (name.split("file") for name in sorted(FILE_FUNCTIONS))
_FILE_NAMES = "|".join(rf"(?<=\b{head}file){tail}" for head, tail in _AROUND_FILE)
_FILE_CALL = re.compile(rf"file(?:{_FILE_NAMES})\s*[(/#]".encode())

# The usual layouts, which need no outline in a file without heredocs and block comments.
_USUAL_CALL = rb'\nmodule "([\w-]+)" \{\r?\n(?:[^{}\n]*+\n)*?[ \t]+source *= "(\.[^"\\$%\n]*)"[ \t\r]*\n'
_USUAL_PROVIDER = rb'\nprovider "[\w-]+" \{'
# It captures nothing for a line that starts with the word in any other way.
_USUAL_VARIABLE = r'\n[ \t]*+variable\b(?:(?<=\nvariable) "([\w-]+)" \{)?'
# Before it there is no nested block, object, heredoc or block comment.
_USUAL_DEFAULT = r'variable "[\w-]+" \{[^{<*]*\n[ \t]*default *= '

# For files that do not parse. The first captures nothing for a line that is a comment.
_PROBABLE_SOURCE = r'(?m)^[ \t]*(?:#|//).*|\bsource"?\s*[=:][\s(]*"(\.[^"\r\n]*)'
_PROBABLE_VARIABLE = r'(?m)^[ \t]*variable[ \t]+"?([\w-]+)'


class Keywords:
    """Searches a text for many words at once, in any case."""

    def __init__(self, words: Iterable[str]) -> None:
        self._words: dict[str, list[str]] = defaultdict(list)
        for word in words:
            self._words[_folded(word.lower().encode())].append(word)
        self._automaton = ahocorasick.Automaton()
        for needle in self._words:
            self._automaton.add_word(needle, needle)
        self._automaton.make_automaton()

    def found_in(self, data: bytes) -> list[str]:
        # The automaton takes no empty word, and cannot search for none.
        found = {needle for _, needle in self._automaton.iter(_folded(data))} if self._automaton else ()
        return [word for needle in ("", *sorted(found)) for word in self._words.get(needle, ())]


def _folded(data: bytes) -> str:
    """One character for each byte, so that a file need not be valid text."""
    return data.lower().decode("latin-1")


def as_utf8(data: bytes) -> bytes:
    """So that a module saved as UTF-16 is not passed over in silence for want of a keyword."""
    return data if encoding_name(data) == "UTF-8" else decode(data, "replace").encode("utf-8")


def is_plain(data: bytes) -> bool:
    """Whether each line is what it seems."""
    # A search for one byte is twenty times as fast as one for two.
    return not (ord("<") in data and b"<<" in data) and not (ord("*") in data and b"/*" in data)


def local_calls(path: Path, data: bytes) -> list[NamedSource]:
    """At least every call of a local module."""
    if not (mentions := len(_LOCAL_SOURCE.findall(data))):
        return []
    if is_plain(data) and len(usual := re.findall(_USUAL_CALL, b"\n" + data)) == mentions:
        return [(name.decode("ascii"), source.decode("utf-8", "surrogateescape")) for name, source in usual]
    return module_sources(Document(path, data))


def may_call_a_module(data: bytes) -> bool:
    return _MODULE.search(data) is not None


def may_compute_a_source(data: bytes) -> bool:
    return _COMPUTED_SOURCE.search(data) is not None


def may_read_a_file(data: bytes) -> bool:
    return _FILE_CALL.search(data) is not None


def module_sources(document: Document) -> list[NamedSource]:
    """Every call, local or not. A call in a broken file has no name."""
    try:
        # The outline of a broken file may hide a call.
        document.check()
        calls = [(entry.labels[0], _source(document, entry)) for entry in _blocks(document, "module", 1)]
    except ParseError:
        sources = re.findall(_PROBABLE_SOURCE, document.text)
        return [("", source.replace("\\\\", "\\")) for source in sources if source]
    return [(name, source) for name, source in calls if source is not None]


def has_provider(path: Path, data: bytes) -> bool:
    if not _PROVIDER.search(data):
        return False
    if is_plain(data) and re.search(_USUAL_PROVIDER, b"\n" + data):
        return True
    try:
        return any(_blocks(Document(path, data), "provider", 1))
    except ParseError:
        return True


def has_backend(path: Path, data: bytes) -> bool:
    if b"terraform" not in data or not (_BACKEND.search(data) or _CLOUD.search(data)):
        return False
    document = Document(path, data)
    try:
        return any({"backend", "cloud"} & _members(document, e) for e in _blocks(document, "terraform", 0))
    except ParseError:
        return True


def variable_names(document: Document) -> set[str]:
    if not document.is_json and is_plain(document.data):
        names = re.findall(_USUAL_VARIABLE, "\n" + document.text.removeprefix("\ufeff"))
        if all(names):
            return set(names)
    try:
        return {entry.labels[0] for entry in _blocks(document, "variable", 1)}
    except ParseError:
        return set(re.findall(_PROBABLE_VARIABLE, document.text))


def defaulted_variables(document: Document, among: frozenset[str]) -> set[str]:
    """A variable that does not parse is given the benefit of the doubt."""
    try:
        entries = [entry for entry in _blocks(document, "variable", 1) if entry.labels[0] in among]
    except ParseError:
        return variable_names(document) & among
    return {entry.labels[0] for entry in entries if _may_have_default(document, entry)}


def _may_have_default(document: Document, entry: Entry) -> bool:
    if re.match(_USUAL_DEFAULT, document.text[entry.start : entry.end]):
        return True
    try:
        return "default" in _members(document, entry)
    except ParseError:
        return True


def _blocks(document: Document, kind: str, labels: int) -> Iterator[Entry]:
    return (e for e in document.outline if e.type == kind and e.is_block and len(e.labels) >= labels)


def _members(document: Document, entry: Entry) -> set[str]:
    """The names of a block's attributes and the types of its blocks."""
    block = document.item(entry)
    items = block.body.items if isinstance(block, Block) else ()
    return {item.name if isinstance(item, Attribute) else item.type for item in items}


def _source(document: Document, entry: Entry) -> str | None:
    block = document.item(entry)
    source = block.body.attribute("source") if isinstance(block, Block) else None
    value = source.value if source else None
    while isinstance(value, Parenthesized):
        value = value.expression
    return value.literal if isinstance(value, Template) else None
