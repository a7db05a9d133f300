"""The `module` blocks of the user's modules, listed without a parse where the layout allows."""

import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from codemod.discovery import probes
from codemod.discovery.module_graph import ModuleSummary
from codemod.discovery.tree import Tree
from codemod.syntax import Document
from codemod.terraform.config.declarations import Declaration
from codemod.terraform.config.modules import Module, is_override

_HEADER = rb'\n[ \t]*+module\b[ \t]*+["\w]'
_USUAL = rb'\nmodule "([\w-]+)" \{\r?\n(?:[^{}\n]*+\n)*?[ \t]+source *= "([^"\\$%\n]*)"[ \t\r]*(?=[#\n]|//)'


class ListedCall(NamedTuple):
    name: str
    # Empty if it is computed, and the files do not decide it.
    source: str
    path: Path
    line: int


class ModuleCalls:
    def __init__(self, tree: Tree, summary: ModuleSummary) -> None:
        self._summary = summary
        self._texts = {file: tree.read(file) or b"" for file in summary.calling_files}
        usual = [_usual_calls(file, data) for file, data in self._texts.items()]
        calls = self._parsed_calls() if None in usual else (call for each in usual for call in each or ())
        self.by_name = {call.name: call for call in calls}

    def declaration(self, name: str) -> Declaration | None:
        """None if a file does not parse."""
        return self._module.declaration("module", name)

    @cached_property
    def _module(self) -> Module:
        documents = [Document(file, data) for file, data in self._texts.items()]
        return Module(self._summary.path, documents)

    def _parsed_calls(self) -> Iterator[ListedCall]:
        for call in self._module.declarations("module"):
            source = call.constant("source") or self._summary.sources.get(call.name, "")
            yield ListedCall(call.name, source, call.site.path, call.site.line)


def _usual_calls(file: Path, data: bytes) -> list[ListedCall] | None:
    if file.suffix == ".json" or is_override(file) or not probes.is_plain(data):
        return None
    data = b"\n" + data.removeprefix(b"\xef\xbb\xbf")
    calls, line, position = [], 1, 0
    for found in re.finditer(_USUAL, data):
        line, position = line + data.count(b"\n", position, found.start()), found.start()
        calls.append(ListedCall(found[1].decode(), found[2].decode("utf-8", "surrogateescape"), file, line))
    return calls if len(calls) == len(re.findall(_HEADER, data)) else None
