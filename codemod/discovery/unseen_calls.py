"""A call that cannot be followed, and the modules that it may lead to."""

import posixpath
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

from codemod.discovery.modules import ModuleGraph, ModuleSketch
from codemod.discovery.output_reads import EVERY_OUTPUT, Read
from codemod.discovery.tree import Tree, is_within
from codemod.syntax import Document
from codemod.terraform.config.file_names import ANY_TEXT, fits
from codemod.terraform.config.paths import as_file_name, source_path

_PROBABLE_SOURCE = r'^(?![ \t]*(?:#|//)).*?\bsource"?[ \t]*[=:][ \t(]*(?:"((?:\$\{[^}]*\}|[^"])*)|[\w.]+)'


@dataclass(frozen=True, slots=True)
class UnseenCall:
    file: Path
    line: int
    # With ANY_TEXT for what is not known.
    source: str
    # A clause that can follow "as".
    why: str
    # The inputs that it passes, each of which the module must declare. None if they are not known.
    inputs: frozenset[str] | None = None
    reads: tuple[Read, ...] = ()
    # Terragrunt passes its inputs whether or not they are declared, so a new variable may get one.
    words: frozenset[str] = frozenset()

    def callees(self, tree: Tree, graph: ModuleGraph, run_by_units: Collection[Path]) -> list[ModuleSketch]:
        source = as_file_name(self.source).partition("?")[0].replace("\\", "/")
        head, tail = source.partition(ANY_TEXT)[0], source.rpartition(ANY_TEXT)[2]
        if head and not head.startswith((".", "/")):
            return []
        if ANY_TEXT not in source:
            folder = tree.follow(self.file.parent, source)
            callee = graph.add(folder) if folder else None
            return [callee] if callee else []
        # The unknown part may climb, unless it follows the name of a folder.
        start = posixpath.dirname(head)
        top = tree.follow(self.file.parent, start) if posixpath.basename(start).strip(".") else None
        end = source_path(Path("/"), tail.rpartition("..")[2].lstrip("/")).replace("\\", "/")
        end = end.rstrip("/") if tail.startswith("/") or ".." in tail else end.strip("/")
        is_named = bool(top or end)
        return [
            module
            for module in list(graph.modules.values())
            if module.path != self.file.parent and fits(ANY_TEXT + end, module.path.as_posix())
            if top is None or is_within(module.path, top.path)
            if is_named or module.callers or module.path in run_by_units or not _is_root(module)
            if not self.inputs or self.inputs <= graph.variables(module)
        ]


def _is_root(module: ModuleSketch) -> bool:
    return module.has_provider or module.is_deployed or bool(module.auto_var_files)


def probable_calls(document: Document, *, computed: bool = False) -> Iterator[UnseenCall]:
    """Those of a file that does not parse. With `computed`, not those with a literal source."""
    for number, line in enumerate(document.text.splitlines(), 1):
        if match := re.match(_PROBABLE_SOURCE, line):
            source = ANY_TEXT if match[1] is None else re.sub(r"\$\{[^}]*\}", ANY_TEXT, match[1])
            if ANY_TEXT in source or not computed:
                found = (Read(EVERY_OUTPUT, document.path, number),)
                yield UnseenCall(document.path, number, source, "its file cannot be read", reads=found)
