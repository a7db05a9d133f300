"""The names that var-files set, which is all that discovery asks of them."""

import re
from collections.abc import Iterable
from pathlib import Path

from codemod.discovery.probes import as_utf8, is_plain
from codemod.discovery.tree import Tree
from codemod.syntax import Document, ParseError
from codemod.syntax.patterns import portable

# Var-files that are passed together, weakest first.
Combination = tuple[Path, ...]

# The usual layout, which needs no outline in a file without heredocs and block comments.
_USUAL_ASSIGNMENT = portable(
    r"(?:[ \t]*+(?:(?:#|//).*+)?\r?\n)*+(?:\Z|([\w-]++) *+= *+"
    r"(?:[{\[]\r?\n(?:[ \t\r#/].*+\n|\n)*+[}\]]"
    r'|(?:[\w.-]++|"[^"\\\n]*+"|\[[^\[\]#\n]*+\]|\{\}))[ \t]*+(?:#.*+)?\r?\n)'
).encode("ascii")
_PROBABLE_KEY = r'(?m)^(?:([\w-]+)[ \t]*=|\{?[ \t]{0,4}"([\w-]+)"[ \t]*:)'


class VarFileKeys(dict[Path, frozenset[str]]):
    """The names that each var-file sets, read when first asked for."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree

    def __missing__(self, file: Path) -> frozenset[str]:
        self[file] = var_file_keys(file, self._tree.read(file) or b"")
        return self[file]

    def of(self, files: Iterable[Path]) -> frozenset[str]:
        return frozenset().union(*(self[file] for file in files))


def var_file_keys(path: Path, data: bytes) -> frozenset[str]:
    """A file that does not parse gives its probable keys."""
    data = as_utf8(data)
    if is_plain(data) and (keys := _usual_keys(data + b"\n")) is not None:
        return keys
    document = Document(path, data)
    try:
        if document.is_json:
            return _json_keys(document.text)
        return frozenset(entry.type for entry in document.outline if not entry.is_block)
    except (ParseError, ValueError, RecursionError):
        return frozenset(native or quoted for native, quoted in re.findall(_PROBABLE_KEY, document.text))


def _json_keys(text: str) -> frozenset[str]:
    import json

    values = json.loads(text, parse_int=str)
    return frozenset(values.keys() - {"//"} if isinstance(values, dict) else ())


def _usual_keys(data: bytes) -> frozenset[str] | None:
    assignment_at = re.compile(_USUAL_ASSIGNMENT).match
    keys: list[str] = []
    position = 0
    while match := assignment_at(data, position):
        if match[1] is None:
            return frozenset(keys)
        keys.append(match[1].decode("ascii"))
        position = match.end()
    return None
