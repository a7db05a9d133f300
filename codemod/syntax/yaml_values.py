"""YAML as `yamldecode` reads it: the core schema of YAML 1.2, with the booleans and dates of YAML 1.1."""

import re
from contextlib import suppress
from datetime import date
from typing import Any

import yaml

from codemod.syntax.data_values import (
    DataLiteral,
    DataString,
    DataTree,
    Scalar,
    Unclear,
    is_inexact,
    placed,
    value_of,
)
from codemod.syntax.errors import MAX_NESTING, TOO_DEEP, Fault
from codemod.syntax.nodes import Token
from codemod.syntax.strings import BOM, format_number, number_value

# The words for true and false that go together.
BOOLEANS = [
    (spell(true), spell(false))
    for true, false in (("true", "false"), ("yes", "no"), ("on", "off"), ("y", "n"))
    for spell in (str.lower, str.title, str.upper)
]
_WORDS: dict[str, Scalar] = {
    **dict.fromkeys(("", "~", "null", "Null", "NULL")),
    **{word: word == pair[0] for pair in BOOLEANS for word in pair},
}
_DECIMAL = r"[-+]?(?:\.[0-9]+|[0-9]+(?:\.[0-9]*)?)(?:[eE][-+]?[0-9]+)?"
_DATE = r"([0-9]{4})-([0-9]{1,2})-([0-9]{1,2})"
_UNCLEAR = rf"(?s)[-+]?\.(?:inf|Inf|INF|nan|NaN|NAN)|-0*\.?0+|0o[0-9]+|0x[0-9a-fA-F]+|{_DATE}[Tt ]+[0-9].*"
_ANCHOR = r"&[\w-]+(?:\s+(?:#.*)?)+"
_TAGS = "tag:yaml.org,2002:"
# Aliases may make a file stand for so many more values than it has characters.
_MOST_REPEATED = 100_000


def plain_value(text: str) -> Scalar | Unclear:
    """What a scalar without quotes means."""
    if text in _WORDS:
        return _WORDS[text]
    if re.fullmatch(r"0o[0-7]{1,20}|0x[0-9a-fA-F]{1,15}", text):
        return int(text, 0)
    if day := re.fullmatch(_DATE, text):
        with suppress(ValueError):
            return f"{date(*map(int, day.groups()))}T00:00:00Z"
    if day or re.fullmatch(_UNCLEAR, text):
        return Unclear()
    if re.fullmatch(_DECIMAL, text):
        number = number_value(text)
        return Unclear() if is_inexact(number, text) or abs(number) > 2**53 else number
    return text


def is_plain_string(text: str) -> bool:
    """Whether it stays a string without quotes, also for the programs that read YAML 1.1."""
    resolvers = yaml.resolver.Resolver.yaml_implicit_resolvers.get(text[:1], ())
    return plain_value(text) == text and not any(pattern.match(text) for _, pattern in resolvers)


def read_yaml(text: str) -> DataTree:
    """Raises Fault."""
    reader = _YamlReader(text)
    try:
        return reader.document()
    except yaml.YAMLError as error:
        # The library's own message quotes the file.
        mark = getattr(error, "problem_mark", None)
        raise Fault(reader.offset + (mark.index if mark else 0), "not valid YAML") from None


class _YamlReader:
    def __init__(self, text: str) -> None:
        self.offset = int(text.startswith(BOM))
        self._text = text
        loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
        self._events = yaml.parse(text[self.offset :], loader)
        # Each with the number of values that it stands for, and how deep they go.
        self._anchors: dict[str, tuple[DataTree, int, int]] = {}
        self._count = 0
        self._deepest = 0

    def document(self) -> DataTree:
        next(self._events)
        if not isinstance(next(self._events), yaml.DocumentStartEvent):
            raise Fault(0, "expected a YAML document")
        tree = self._value(next(self._events), 0)
        next(self._events)
        if not isinstance(event := next(self._events), yaml.StreamEndEvent):
            raise self._fault(event, "yamldecode takes only one document")
        return tree

    def _value(self, event: Any, depth: int) -> DataTree:
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise self._fault(event, "the alias has no finished anchor before it")
            tree, count, height = self._anchors[event.anchor]
            self._spend(event, count, depth + height)
            return tree
        count, deepest, self._deepest = self._count, self._deepest, 0
        self._spend(event, 1, depth)
        self._anchors.pop(event.anchor, None)
        if isinstance(event, yaml.ScalarEvent):
            tree = self._scalar(event)
        elif event.tag not in (None, f"{_TAGS}map", f"{_TAGS}seq"):
            raise self._fault(event, "yamldecode does not take this tag")
        elif isinstance(event, yaml.SequenceStartEvent):
            tree = []
            while not isinstance(item := next(self._events), yaml.SequenceEndEvent):
                tree.append(self._value(item, depth + 1))
        else:
            tree = self._mapping(depth + 1)
        if event.anchor:
            self._anchors[event.anchor] = tree, self._count - count, self._deepest - depth
        self._deepest = max(self._deepest, deepest)
        return tree

    def _spend(self, event: Any, count: int, depth: int) -> None:
        self._count += count
        self._deepest = max(self._deepest, depth)
        if depth > MAX_NESTING:
            raise self._fault(event, TOO_DEEP)
        if self._count > len(self._text) + _MOST_REPEATED:
            raise self._fault(event, "its aliases stand for too many values")

    def _mapping(self, depth: int) -> dict[str, DataTree]:
        """Unlike in YAML's own rules, what `<<` brings in outranks the keys before it."""
        entries: dict[str, DataTree] = {}
        while not isinstance(event := next(self._events), yaml.MappingEndEvent):
            key = self._key(event)
            value = self._value(next(self._events), depth)
            if key != "<<":
                entries[key] = value
            elif isinstance(value, dict):
                entries |= value
            else:
                raise self._fault(event, "yamldecode merges only a single map with <<")
        return entries

    def _key(self, event: Any) -> str:
        key = self._scalar(event) if isinstance(event, yaml.ScalarEvent) and not event.anchor else None
        key = value_of(key) if isinstance(key, DataString | DataLiteral) else key
        if isinstance(key, bool):
            return str(key).lower()
        if isinstance(key, int | float):
            return format_number(key)
        if not isinstance(key, str):
            raise self._fault(event, "expected a plain string as a key")
        return key

    def _scalar(self, event: Any) -> DataTree:
        text: str = event.value
        if event.tag:
            if not event.tag.startswith(_TAGS):
                raise self._fault(event, "yamldecode does not take this tag")
            return text if event.tag == f"{_TAGS}str" else Unclear()
        value = text if event.style else plain_value(text)
        if isinstance(value, Unclear) or event.style in ("|", ">") or not (text or event.style):
            return value
        start, end = self.offset + event.start_mark.index, self.offset + event.end_mark.index
        if event.anchor and (anchor := re.compile(_ANCHOR).match(self._text, start, end)):
            start = anchor.end()
        return placed(value, Token("YAML", self._text[start:end], start, end))

    def _fault(self, event: Any, message: str) -> Fault:
        return Fault(self.offset + event.start_mark.index, message)
