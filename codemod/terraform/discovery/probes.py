"""The few facts that discovery needs from a file, read from its outline and never from a full parse.

A file that does not parse still gives its probable answers. Its error is for whoever reads the module.
"""

import codecs
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from codemod.syntax import Attribute, Block, Document, Entry, ParseError, Template

_LOCAL_PREFIXES = ("./", "../", ".\\", "..\\")
_LOCAL_SOURCE = re.compile(rb'source(?:"?\s*[=:]\s*"\.|\s*(?:/\*|=\s*[(</]))')
_PROVIDER = re.compile(rb'provider(?:[ \t]+["\w/]|"\s*:)')
_BACKEND = re.compile(rb'backend(?:[ \t]+["\w/]|"\s*:)|cloud(?:[ \t]*\{|"\s*:)')
_PLAIN_VALUE = re.compile(r'\w+\s*=\s*"([^"\\$%\n]*)"\s*')
# The usual layouts, which need no outline in a file without heredocs and block comments.
_USUAL_CALL = re.compile(
    rb'\nmodule "([\w-]+)" \{\r?\n(?:[^{}\n]*+\n)*?[ \t]+source *= "(\.[^"\\$%\n]*)"[ \t\r]*\n'
)
_USUAL_PROVIDER = re.compile(rb'\nprovider "[\w-]+" \{')
_USUAL_ASSIGNMENT = re.compile(
    rb"(?:[ \t]*+(?:(?:#|//).*+)?\r?\n)*+(?:\Z|([\w-]++) *+= *+"
    rb"(?:[{\[]\r?\n(?:[ \t\r#/].*+\n|\n)*+[}\]]"
    rb'|(?:[\w.-]++|"[^"\\\n]*+"|\[[^\[\]#\n]*+\]|\{\}))[ \t]*+(?:#.*+)?\r?\n)'
)
_PROBABLE_SOURCE = re.compile(r'(?m)^(?:[^#/\n]*[{,])?[ \t]*"?source"?\s*[=:]\s*"(\.[^"\n]*)"')
_PROBABLE_VARIABLE = re.compile(r'(?m)^[ \t]*variable[ \t]+"?([\w-]+)')
_PROBABLE_KEY = re.compile(r'(?m)^(?:([\w-]+)[ \t]*=|\{?[ \t]{0,4}"([\w-]+)"[ \t]*:)')


def as_utf8(data: bytes) -> bytes:
    """So that a module saved as UTF-16 is not passed over in silence for want of a keyword."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", "replace").encode("utf-8")
    return data.replace(b"\0", b"") if b"\0" in data[:4] else data


def is_local(source: str) -> bool:
    return source.startswith(_LOCAL_PREFIXES) or source in (".", "..")


def local_calls(path: Path, data: bytes) -> list[tuple[str, str]]:
    """The name and the source of at least every call of a local module."""
    if b"module" not in data or not (mentions := len(_LOCAL_SOURCE.findall(data))):
        return []
    if _is_plain(data) and len(usual := _USUAL_CALL.findall(b"\n" + data)) == mentions:
        return [(name.decode("ascii"), source.decode("utf-8", "surrogateescape")) for name, source in usual]
    return module_sources(Document(path, data))


def module_sources(document: Document) -> list[tuple[str, str]]:
    """The name and the source of each module call. A call in a broken file has no name."""
    try:
        calls = [(entry.labels[0], _source(document, entry)) for entry in _blocks(document, "module", 1)]
    except ParseError:
        return [("", source.replace("\\\\", "\\")) for source in _PROBABLE_SOURCE.findall(document.text)]
    return [(name, source) for name, source in calls if source is not None]


def has_provider(path: Path, data: bytes) -> bool:
    if not _PROVIDER.search(data):
        return False
    if _is_plain(data) and _USUAL_PROVIDER.search(b"\n" + data):
        return True
    try:
        return any(_blocks(Document(path, data), "provider", 1))
    except ParseError:
        return True


def has_backend(path: Path, data: bytes) -> bool:
    if b"terraform" not in data or not _BACKEND.search(data):
        return False
    document = Document(path, data)
    try:
        return any({"backend", "cloud"} & _members(document, e) for e in _blocks(document, "terraform", 0))
    except ParseError:
        return True


def variable_names(document: Document) -> set[str]:
    try:
        return {entry.labels[0] for entry in _blocks(document, "variable", 1)}
    except ParseError:
        return set(_PROBABLE_VARIABLE.findall(document.text))


def defaulted_variables(document: Document, among: frozenset[str]) -> set[str]:
    with suppress(ParseError):
        entries = (entry for entry in _blocks(document, "variable", 1) if entry.labels[0] in among)
        return {entry.labels[0] for entry in entries if "default" in _members(document, entry)}
    return variable_names(document) & among


def var_file_keys(path: Path, data: bytes) -> frozenset[str]:
    if _is_plain(data) and (keys := _usual_keys(data + b"\n")) is not None:
        return keys
    document = Document(path, data)
    try:
        return frozenset(entry.type for entry in document.outline if not entry.is_block)
    except ParseError:
        return frozenset(native or quoted for native, quoted in _PROBABLE_KEY.findall(document.text))


def _is_plain(data: bytes) -> bool:
    """Whether each line is what it seems."""
    return b"<<" not in data and b"/*" not in data


def _usual_keys(data: bytes) -> frozenset[str] | None:
    keys: list[str] = []
    position = 0
    while match := _USUAL_ASSIGNMENT.match(data, position):
        if match[1] is None:
            return frozenset(keys)
        keys.append(match[1].decode("ascii"))
        position = match.end()
    return None


def _blocks(document: Document, kind: str, labels: int) -> Iterator[Entry]:
    return (e for e in document.outline if e.type == kind and e.is_block and len(e.labels) >= labels)


def _inside(document: Document, entry: Entry) -> Document | None:
    """A block's body as a document of its own, whose outline is far cheaper than parsing the block."""
    head, _, body = document.text[entry.start : entry.end - 1].partition("{")
    if document.is_json or "/*" in head or head.count('"') % 2:
        return None
    return Document(document.path, body.encode("utf-8", "surrogateescape"))


def _members(document: Document, entry: Entry) -> set[str]:
    """The names of a block's attributes and the types of its blocks."""
    if inside := _inside(document, entry):
        return {member.type for member in inside.outline}
    block = document.item(entry)
    items = block.body.items if isinstance(block, Block) else ()
    return {item.name if isinstance(item, Attribute) else item.type for item in items}


def _source(document: Document, entry: Entry) -> str | None:
    if inside := _inside(document, entry):
        member = next((member for member in inside.outline if member.type == "source"), None)
        if member is None:
            return None
        if plain := _PLAIN_VALUE.fullmatch(inside.text, member.start, member.end):
            return plain[1]
    block = document.item(entry)
    source = block.body.attribute("source") if isinstance(block, Block) else None
    return source.value.literal if source and isinstance(source.value, Template) else None
