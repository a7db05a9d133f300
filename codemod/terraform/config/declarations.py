"""A top-level block or a local, with its overrides merged as Terraform merges them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from codemod.syntax import (
    Attribute,
    AttributePath,
    Block,
    Document,
    Entry,
    Expression,
    Site,
    Template,
    Tuple,
    Variable,
    static_path,
)
from codemod.terraform.config.types import ANY, Type, read_type

if TYPE_CHECKING:
    from codemod.terraform.config.modules import Module


class Layers:
    """A block and the blocks that override it, in the order in which they apply."""

    def __init__(self, sites: Sequence[Site[Block]]) -> None:
        self._sites = sites

    @property
    def sites(self) -> Sequence[Site[Block]]:
        return self._sites

    @property
    def site(self) -> Site[Block]:
        return self.sites[0]

    def attribute(self, name: str) -> Site[Attribute] | None:
        for site in reversed(self.sites):
            if attribute := site.node.body.attribute(name):
                return Site(site.document, attribute)
        return None

    def layer_for(self, name: str) -> Site[Block]:
        """The block in which to set an argument: the one that sets it last, or else the base."""
        return next((site for site in reversed(self.sites) if site.node.body.attribute(name)), self.site)

    def expression(self, name: str) -> Site[Expression] | None:
        for site in reversed(self.sites):
            if attribute := site.node.body.attribute(name):
                return Site(site.document, attribute.value)
        return None

    def constant(self, name: str) -> str | None:
        """An argument that Terraform reads without evaluating it, such as `source`."""
        site = self.expression(name)
        return site.node.literal if site and isinstance(site.node, Template) else None

    def attribute_names(self) -> list[str]:
        return [name for name, _ in self.arguments()]

    def arguments(self) -> Iterable[tuple[str, Site[Attribute]]]:
        """Each with the place that sets it last."""
        return {item.name: site.at(item) for site in self.sites for item in site.node.body.attributes}.items()

    def block_types(self) -> list[str]:
        return list(dict.fromkeys(kind for site in self.sites for kind in site.node.body.blocks_by_kind()))

    def has(self, name: str) -> bool:
        """Whether the code names this argument or block, whatever its value."""
        return self.attribute(name) is not None or bool(self.block_sites(name))

    def block_sites(self, wanted: str) -> list[Site[Block]]:
        """Static and dynamic blocks of a type. An override that has any replaces them all."""
        for site in reversed(self.sites):
            if found := site.node.body.blocks_by_kind().get(wanted):
                return [Site(site.document, block) for block in found]
        return []


class IgnoreList(NamedTuple):
    """The `ignore_changes` that is in force."""

    # The block that holds it, or that would.
    site: Site[Block]
    paths: tuple[AttributePath, ...] = ()
    everything: bool = False
    # Why Terraform rejects it, if it does.
    fault: str | None = None

    def covers(self, path: AttributePath) -> bool:
        return self.everything or any(path[: len(prefix)] == prefix for prefix in self.paths)


class Declaration(Layers):
    """A top-level block, with its overrides merged. Nothing is parsed until it is asked for."""

    def __init__(self, module: Module, document: Document, entry: Entry) -> None:
        self.module = module
        self.kind = entry.type
        self.labels = entry.labels
        self.type = entry.labels[0] if entry.labels else ""
        self.name = entry.labels[-1] if entry.labels else ""
        self.spans = [(document, entry)]
        self._expressions: dict[str, Site[Expression] | None] = {}

    def __repr__(self) -> str:
        return f"Declaration({self.address})"

    def add_override(self, override: Declaration) -> None:
        self.spans += override.spans
        self._expressions.clear()
        for cached in ("sites", "text", "_arguments", "value_type"):
            vars(self).pop(cached, None)

    @cached_property
    def sites(self) -> Sequence[Site[Block]]:
        return [
            Site(document, item)
            for document, entry in self.spans
            if isinstance(item := document.item(entry), Block)
        ]

    def expression(self, name: str) -> Site[Expression] | None:
        if name not in self._expressions:
            self._expressions[name] = super().expression(name)
        return self._expressions[name]

    def arguments(self) -> Iterable[tuple[str, Site[Attribute]]]:
        return self._arguments

    @cached_property
    def _arguments(self) -> Iterable[tuple[str, Site[Attribute]]]:
        return super().arguments()

    @cached_property
    def value_type(self) -> Type:
        """That of a variable."""
        site = self.expression("type")
        return read_type(site) if site else ANY

    @cached_property
    def address(self) -> str:
        return ".".join(self.labels if self.kind == "resource" else (self.kind, *self.labels))

    @property
    def schema_type(self) -> str:
        """Its type as a schema or a row names it, such as `azurerm_subnet` or `data.azurerm_subnet`."""
        return self.type if self.kind == "resource" else f"{self.kind}.{self.type}"

    @cached_property
    def repetition(self) -> Site[Expression] | None:
        """Its count, its for_each or its `enabled`."""
        return self.expression("count") or self.expression("for_each") or self.enabled

    @cached_property
    def enabled(self) -> Site[Expression] | None:
        """OpenTofu's `lifecycle { enabled = ... }`."""
        lifecycles = [site.at(block) for site in self.sites for block in site.node.body.blocks("lifecycle")]
        return Layers(lifecycles).expression("enabled")

    @cached_property
    def text(self) -> str:
        if len(self.spans) == 1:
            document, entry = self.spans[0]
            return document.text[entry.start : entry.end]
        return "\n".join([document.text[entry.start : entry.end] for document, entry in self.spans])

    @cached_property
    def ignored(self) -> IgnoreList:
        """`all` in any layer wins. Otherwise the last list that is not empty does, or else the base."""
        lists = [_ignore_list(site) for site in self.sites]
        decisive = next((found for found in lists if found.everything or found.fault), None)
        return decisive or next((found for found in reversed(lists) if found.paths), lists[0])


def name_of(declaration: Declaration) -> str:
    """As `names_in` gives a reference to it."""
    prefix = {"variable": "var", "module": "module"}.get(declaration.kind, declaration.type)
    return f"{prefix}.{declaration.name}"


def _ignore_list(site: Site[Block]) -> IgnoreList:
    lifecycles = site.node.body.blocks("lifecycle")
    if len(lifecycles) > 1:
        return IgnoreList(site, fault="it has two lifecycle blocks")
    attribute = lifecycles[0].body.attribute("ignore_changes") if lifecycles else None
    if attribute is None:
        return IgnoreList(site)
    if isinstance(attribute.value, Variable) and attribute.value.name == "all":
        return IgnoreList(site, everything=True)
    if not isinstance(attribute.value, Tuple):
        return IgnoreList(site, fault="its ignore_changes is not a static list")
    paths = [static_path(item) for item in attribute.value.items]
    if None in paths or ("all",) in paths:
        return IgnoreList(site, fault="its ignore_changes holds an item that is not a plain path")
    return IgnoreList(site, tuple(path for path in paths if path))


def top_level_attribute(document: Document, name: str) -> Site[Attribute] | None:
    entry = next((entry for entry in document.outline if entry.type == name and not entry.is_block), None)
    item = document.item(entry) if entry else None
    return Site(document, item) if isinstance(item, Attribute) else None
