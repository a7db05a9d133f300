"""Follows a definition forwards, to everything that consumes it."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from codemod.syntax import Document, Expression, Site
from codemod.terraform.analysis.consumers import Anchor, Anchors, Consumer, Index, Search, Test, Written
from codemod.terraform.config.declarations import Declaration, name_of
from codemod.terraform.config.project import RootConfig
from codemod.terraform.eval.instances import Instance
from codemod.terraform.eval.scopes import Scope

if TYPE_CHECKING:
    from codemod.terraform.workspace import Workspace


class Flow:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._starts: dict[Path, tuple[list[int], list[Declaration]]] = {}
        self._indexes: dict[Anchors, Index] = {}

    def consumers(
        self, place: Anchor, matches: Test, absent: str | None = None, anchors: Anchors | None = None
    ) -> list[Consumer]:
        """The consumers, in every run, of the values that are defined at a place and pass a test.

        Where the place is a block, `absent` names the argument that it lacks. `anchors` speeds up many
        searches, if only a value for which it gives the place can pass the test.
        """
        index = self._indexes.setdefault(anchors, Index(anchors)) if anchors else None
        search = Search(matches, place, absent, index)
        document = place if isinstance(place, Document) else place.document
        if holder := None if isinstance(place, Document) else self.holder(place):
            for scope in self._workspace.scopes_of(holder.module):
                search.start_in(scope, holder)
        for config in self.configs_reading(document.path):
            scope = self._workspace.root_scope(config)
            for name in _variables_set(place, scope):
                search.offer(scope, f"var.{name}")
        return search.finish()

    def configs_reading(self, path: Path) -> Sequence[RootConfig]:
        """Those that take inputs from a file."""
        return self._readers.get(path, ())

    @cached_property
    def _readers(self) -> dict[Path, list[RootConfig]]:
        readers: dict[Path, list[RootConfig]] = {}
        for config in self._workspace.project.configs:
            for path in {*config.var_files, *config.terragrunt}:
                readers.setdefault(path, []).append(config)
        return readers

    def first_consumers(self, site: Site[Expression], matches: Test) -> list[Consumer]:
        """Those that get the value of an expression in a module without a resource passing it on."""
        search = Search(matches, site, through_resources=False)
        if holder := self.holder(site):
            for scope in self._workspace.scopes_of(holder.module):
                search.start_in(scope, holder)
        return search.finish()

    def consumers_from(self, instance: Instance, matches: Test) -> list[Consumer]:
        """The consumers of those attributes of an instance that pass a test."""
        search = Search(matches)
        search.reach(instance.scope, name_of(instance.declaration))
        return search.finish()

    def holder(self, site: Written) -> Declaration | None:
        """The top-level block in which a piece of a module's text lies."""
        if site.path not in self._starts:
            spans = sorted(self._spans(site.path), key=lambda span: span[0])
            self._starts[site.path] = [start for start, _ in spans], [found for _, found in spans]
        starts, declarations = self._starts[site.path]
        position = bisect_right(starts, site.node.start)
        return declarations[position - 1] if position else None

    def _spans(self, path: Path) -> Iterator[tuple[int, Declaration]]:
        if path in self._workspace.project.modules.get(path.parent, ()):
            module = self._workspace.module(path.parent)
            documents = {document for document in module.documents if document.path == path}
            for declaration in module.declarations():
                yield from (
                    (span.start, declaration) for file, span in declaration.spans if file in documents
                )


def _variables_set(place: Anchor, root: Scope) -> Iterable[str]:
    if isinstance(place, Site) and place.path in root.config.var_files:
        return [entry.type for entry in place.document.outline if entry.start <= place.node.start < entry.end]
    return [variable.name for variable in root.module.declarations("variable")]
