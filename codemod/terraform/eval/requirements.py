"""The releases of Terraform and of a provider that a root may be run with."""

import os
import re
from collections.abc import Iterator, Mapping
from functools import cache, reduce
from pathlib import Path
from typing import NamedTuple

from codemod.syntax import Block, Document, Expression, Object, Site, Template
from codemod.terraform.config.availability import infer_provider_version
from codemod.terraform.config.calls import Calls
from codemod.terraform.config.declarations import Declaration, Layers
from codemod.terraform.config.modules import Module, is_override
from codemod.terraform.config.paths import LOCK_FILE
from codemod.terraform.config.versions import Versions
from codemod.terraform.eval.scopes import Scope
from codemod.terraform.eval.terragrunt import with_generated_files

_RELEASE = re.compile(r"\d+\.\d+\.\d+", re.ASCII)


class Constraint(NamedTuple):
    """A provider's version constraint, where it is written."""

    provider: str
    text: str
    site: Site[Expression]
    block: Declaration


def provider_constraints(module: Module) -> list[Constraint]:
    """Those in force: an override replaces a provider's constraints, and ordinary files add up."""
    constraints: list[Constraint] = []
    for constraint in sorted(written_constraints(module), key=lambda found: is_override(found.site.path)):
        if is_override(constraint.site.path):
            constraints = [other for other in constraints if other.provider != constraint.provider]
        constraints.append(constraint)
    return constraints


def written_constraints(module: Module) -> Iterator[Constraint]:
    for settings in module.declarations("terraform"):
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
        if (site := configured.expression("version")) and (text := configured.constant("version")):
            yield Constraint(configured.name, text, site, configured)


class Requirements:
    def __init__(self, calls: Calls, given: Mapping[str, str]) -> None:
        self._calls = calls
        self._given = given
        self._constraints = cache(provider_constraints)
        self._terraform = cache(self._terraform_versions)
        # Both by the folder in which `init` runs, and the provider.
        self._providers: dict[tuple[Path, str], Versions] = {}
        self._planned: dict[tuple[Path, str], list[Versions]] = {}

    def provider(self, root: Scope, provider: str) -> Versions:
        """The releases that may be in use. Where there are several, a fresh `init` picks the newest."""
        if provider in self._given:
            return Versions.parse(self._given[provider])
        key = (root.config.unit or root.config.root, provider)
        if key not in self._providers:
            self._providers[key] = self._provider_versions(root, *key)
        return self._providers[key]

    def note_planned(self, folder: Path, provider: str, releases: Versions) -> None:
        """A plan shows that the root or unit in this folder is run with one of these releases."""
        self._planned.setdefault((folder, provider), []).append(releases)
        self._providers.pop((folder, provider), None)

    def terraform(self, root: Scope) -> Versions:
        return self._terraform(root.module, root.config.home)

    def admitted(self, root: Scope, provider: str) -> Versions:
        """By the constraints alone."""
        return self._admitted(self._loaded(root), provider)

    def _loaded(self, root: Scope) -> list[Module]:
        _, *called = self._calls.tree(root.module, root.config.home)
        return [with_generated_files(root), *called]

    def _admitted(self, modules: list[Module], provider: str) -> Versions:
        written = (found for module in modules for found in self._constraints(module))
        ranges = (Versions.parse(found.text) for found in written if found.provider == provider)
        return reduce(Versions.narrowed, ranges, Versions())

    def _provider_versions(self, root: Scope, folder: Path, provider: str) -> Versions:
        modules = self._loaded(root)
        admitted = self._admitted(modules, provider)
        admitted = self._initialised(root, folder, provider, admitted) or admitted
        admitted = reduce(Versions.narrowed, self._planned.get((folder, provider), ()), admitted)
        if admitted.oldest == admitted.newest:
            return admitted
        # A model spans the arguments of several releases.
        local = (module for module in modules if not module.partial)
        return infer_provider_version(admitted, local, provider, root.workspace.knowledge.availability)

    def _initialised(self, root: Scope, folder: Path, provider: str, admitted: Versions) -> Versions | None:
        """What `init` has left is stale if the constraints rule it out."""
        path = folder / LOCK_FILE
        lock = root.workspace.checked_document(path) if os.path.isfile(path) else None  # noqa: PTH113
        if lock and (locked := locked_release(lock, provider)):
            return locked & admitted
        installed = [release.oldest for release in installed_releases(folder, provider) if release & admitted]
        return Versions(min(installed), max(installed)) if installed else None

    def _terraform_versions(self, root: Module, home: Path) -> Versions:
        admitted = Versions()
        for module in self._calls.tree(root, home):
            blocks = [
                found for found in module.declarations("terraform") if found.attribute("required_version")
            ]
            overrides = [block for block in blocks if is_override(block.site.path)]
            for block in overrides[-1:] or blocks:
                admitted = admitted.narrowed(Versions.parse(block.constant("required_version") or ""))
        return admitted


def locked_release(lock: Document, provider: str) -> Versions | None:
    for entry in lock.outline:
        if entry.type == "provider" and entry.labels and entry.labels[0].endswith(f"/{provider}"):
            block = lock.item(entry)
            if isinstance(block, Block) and (version := Layers([Site(lock, block)]).constant("version")):
                return Versions.parse(version)
    return None


def installed_releases(folder: Path, provider: str) -> list[Versions]:
    """An upgrade leaves the earlier releases in place, so there may be several."""
    data = folder / (os.environ.get("TF_DATA_DIR") or ".terraform")
    if not data.is_dir():
        return []
    # As laid out from Terraform 0.14, in 0.13, and before.
    patterns = (
        f"providers/*/*/{provider}/*",
        f"plugins/*/*/{provider}/*",
        f"plugins/*/terraform-provider-{provider}_v*",
    )
    found = (_RELEASE.search(path.name) for pattern in patterns for path in data.glob(pattern))
    return [Versions.parse(release[0]) for release in found if release]
