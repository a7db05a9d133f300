"""The top-level declarations of Go packages at one tag. Only those that are asked for are parsed."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property, lru_cache

import tree_sitter_go
from tree_sitter import Language, Node, Parser

from scripts.checkout import Checkout

# Until 2.70 or so, the code lay under azurerm/.
_FOLDERS = ("azurerm", "internal", "helpers", "utils", "vendor/github.com/hashicorp/go-azure-helpers")
_OWN_MODULE = re.compile(r"github\.com/[\w-]+/terraform-provider-azure(rm|ad)/")
# gofmt starts every top-level declaration, and nothing else, in the first column.
_START = re.compile(r"^(?=(?:func|var|const|type) )", re.MULTILINE)
_NAME = re.compile(r"func \((?:\w+ )?\*?(\w+)\) (\w+)|\w+ (\w+)")
_IMPORT = re.compile(r'^(?:import |\t)(?:(\w+) )?"([^"]+)"', re.MULTILINE)
_PARSER = Parser(Language(tree_sitter_go.language()))


@dataclass(frozen=True, eq=False)
class Declaration:
    """A function, a method (`Type.name`), a type, a constant or a variable."""

    name: str
    text: str
    path: str
    # The folder of each package that its file imports.
    imports: dict[str, str]

    @property
    def package(self) -> str:
        return self.path.rpartition("/")[0]

    @property
    def node(self) -> Node:
        return _parse(self.text)


class Packages:
    def __init__(self, checkout: Checkout, tag: str) -> None:
        self._checkout, self._tag = checkout, tag
        self._declared: dict[str, dict[str, Declaration]] = {}

    @cached_property
    def folders(self) -> dict[str, dict[str, str]]:
        folders: dict[str, dict[str, str]] = defaultdict(dict)
        for path, object_id in self._checkout.files(self._tag, *_FOLDERS).items():
            if path.endswith(".go") and not path.endswith("_test.go"):
                folders[path.rpartition("/")[0]][path] = object_id
        return dict(folders)

    def find(self, package: str, name: str) -> Declaration | None:
        return self._of(package).get(name)

    def methods(self, package: str, name: str) -> list[Declaration]:
        """Those of this name, on any type."""
        return [found for key, found in self._of(package).items() if key.endswith(f".{name}")]

    def _of(self, package: str) -> dict[str, Declaration]:
        if package not in self._declared:
            files = self.folders.get(package, {}).items()
            self._declared[package] = {
                found.name: found for file in files for found in _declarations(self._checkout, *file)
            }
        return self._declared[package]


@lru_cache(maxsize=4096)
def _declarations(checkout: Checkout, path: str, object_id: str) -> list[Declaration]:
    head, *texts = _START.split((checkout.read(object_id) or b"").decode())
    imports = {alias or name.rpartition("/")[2]: _folder(name) for alias, name in _IMPORT.findall(head)}
    return [Declaration(name, text, path, imports) for text in texts for name in _names(text)]


def _folder(imported: str) -> str:
    own = _OWN_MODULE.match(imported)
    return imported[own.end() :] if own else f"vendor/{imported}"


def _names(text: str) -> list[str]:
    if match := _NAME.match(text):
        return [match[3] or f"{match[1]}.{match[2]}"]
    return re.findall(r"^\t(\w+)\b.*=", text, re.MULTILINE)


@lru_cache(maxsize=4096)
def _parse(text: str) -> Node:
    return _PARSER.parse(text.encode()).root_node.named_children[0]
