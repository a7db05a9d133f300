"""The releases of Terraform and of a provider that a root may be run with."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache, reduce
from typing import TYPE_CHECKING

from codemod.records import record
from codemod.syntax import Block, Expression, Object, Site, Template
from codemod.terraform.declarations import Declaration, Layers
from codemod.terraform.discovery.names import LOCK_FILE
from codemod.terraform.knowledge import THE_TYPE_ITSELF
from codemod.terraform.models import ModelModule
from codemod.terraform.modules import Module, is_override
from codemod.terraform.versions import Versions

if TYPE_CHECKING:
    from pathlib import Path

    from codemod.terraform.scopes import Scope
    from codemod.terraform.workspace import Workspace

# A path in a resource, and the releases that accept it.
_Spelling = tuple[tuple[str, ...], Versions]


@record
class Constraint:
    """A provider's version constraint, where it is written."""

    provider: str
    text: str
    site: Site[Expression]
    block: Declaration


def provider_constraints(module: Module) -> list[Constraint]:
    """Those in force: an override replaces a provider's constraints, and ordinary files add up."""
    constraints: list[Constraint] = []
    for constraint in sorted(_written_constraints(module), key=lambda found: is_override(found.site.path)):
        if is_override(constraint.site.path):
            constraints = [other for other in constraints if other.provider != constraint.provider]
        constraints.append(constraint)
    return constraints


def _written_constraints(module: Module) -> Iterator[Constraint]:
    for settings in module.declarations("terraform"):
        if "required_providers" not in settings.text:
            continue
        for block in settings.block_sites("required_providers"):
            for item in block.node.body.attributes:
                fields = item.value.items if isinstance(item.value, Object) else ()
                named = {field.name: field.value for field in fields}
                version, source = named.get("version", item.value), named.get("source")
                name = source.literal if isinstance(source, Template) else None
                if isinstance(version, Template) and version.literal is not None:
                    provider = (name or item.name).rpartition("/")[2].lower()
                    yield Constraint(provider, version.literal, block.at(version), settings)
    for configured in module.declarations("provider"):
        site = configured.expression("version") if "version" in configured.text else None
        if site and (text := configured.constant("version")):
            yield Constraint(configured.name, text, site, configured)


class Requirements:
    def __init__(self, workspace: Workspace, given: Mapping[str, str]) -> None:
        self._workspace = workspace
        self._given = given
        self._constraints = cache(provider_constraints)
        self._provider = cache(self._provider_versions)
        self._terraform = cache(self._terraform_versions)

    def provider(self, root: Scope, provider: str) -> Versions:
        if provider in self._given:
            return Versions.parse(self._given[provider])
        return self._provider(root.module, root.run.unit or root.run.root, provider)

    def terraform(self, root: Scope) -> Versions:
        return self._terraform(root.module)

    def _provider_versions(self, root: Module, folder: Path, provider: str) -> Versions:
        modules = list(self._workspace.calls.tree(root))
        written = (found for module in modules for found in self._constraints(module))
        ranges = (Versions.parse(found.text) for found in written if found.provider == provider)
        admitted = reduce(Versions.narrowed, ranges, Versions())
        # A lock that the constraints rule out is stale.
        if locked := self._locked(folder / LOCK_FILE, provider):
            admitted = admitted.narrowed(locked)
        if admitted.oldest == admitted.newest:
            return admitted
        spellings = self._workspace.knowledge.spellings
        # A model spans the spellings of several releases.
        local = (module for module in modules if not isinstance(module, ModelModule))
        for resource in (resource for module in local for resource in module.declarations("resource")):
            if resource.type not in spellings or not resource.type.startswith(f"{provider}_"):
                continue
            for path, versions in _telling(tuple(spellings[resource.type].items()), admitted):
                if (not path or path[-1] in resource.text) and _holds(resource, path):
                    admitted = admitted.narrowed(versions)
        return admitted

    def _locked(self, path: Path, provider: str) -> Versions | None:
        lock = self._workspace.checked_document(path) if os.path.isfile(path) else None  # noqa: PTH113
        if lock is None:
            return None
        for entry in lock.outline:
            if entry.type == "provider" and entry.labels and entry.labels[0].endswith(f"/{provider}"):
                block = lock.item(entry)
                if isinstance(block, Block) and (version := Layers([Site(lock, block)]).constant("version")):
                    return Versions.parse(version)
        return None

    def _terraform_versions(self, root: Module) -> Versions:
        admitted = Versions()
        for module in self._workspace.calls.tree(root):
            blocks = [found for found in module.declarations("terraform") if "required_version" in found.text]
            overrides = [block for block in blocks if is_override(block.site.path)]
            for block in overrides[-1:] or blocks:
                admitted = admitted.narrowed(Versions.parse(block.constant("required_version") or ""))
        return admitted


@lru_cache(maxsize=4096)
def _telling(spellings: tuple[tuple[str, str], ...], admitted: Versions) -> list[_Spelling]:
    """Those whose use would rule out some of the admitted releases."""
    texts = {text for _, text in spellings}
    narrowing = {text for text in texts if admitted.narrowed(Versions.parse(text)) != admitted}
    return [
        (() if dotted == THE_TYPE_ITSELF else tuple(dotted.split(".")), Versions.parse(text))
        for dotted, text in spellings
        if text in narrowing
    ]


def _holds(block: Layers, path: tuple[str, ...]) -> bool:
    if not path:
        return True
    nested = block.block_sites(path[0])
    if len(path) == 1:
        return bool(nested) or block.attribute(path[0]) is not None
    bodies = ([site.at(content) for content in site.node.body.blocks("content")] or [site] for site in nested)
    return any(_holds(Layers(sites), path[1:]) for sites in bodies)
