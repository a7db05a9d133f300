"""Blocks in one root configuration: with count, for_each and dynamic blocks expanded."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from codemod.syntax import (
    Attribute,
    AttributePath,
    Block,
    Expression,
    Site,
    Variable,
    parse_expression,
    quote,
)
from codemod.syntax.json_config import json_blocks
from codemod.terraform.config.declarations import Declaration, Layers
from codemod.terraform.config.modules import ForeignDocument, is_foreign
from codemod.terraform.config.provider_tables import EVERY_RELEASE
from codemod.terraform.config.types import ANY, STRING, Type, made
from codemod.terraform.config.versions import Versions
from codemod.terraform.eval.conversion import Converter
from codemod.terraform.eval.environment import Environment
from codemod.terraform.eval.indexing import select
from codemod.terraform.eval.loops import Repeat, disabled_repeat, each_repeats
from codemod.terraform.eval.values import Lazy, MissingKey, Step, Unknown, Value, unknown

if TYPE_CHECKING:
    from codemod.terraform.eval.scopes import Scope


_READING_SELF = ("lifecycle", "provisioner", "connection")


class ResolvedBlock(Layers):
    """A block whose arguments have values: `body["name"]`."""

    def __init__(
        self,
        instance: Instance,
        path: AttributePath,
        sites: Sequence[Site[Block]],
        names: Mapping[str, Value],
        *,
        certain: bool = True,
        disabled: bool = False,
        generator: Site[Block] | None = None,
        parent: ResolvedBlock | None = None,
    ) -> None:
        super().__init__(sites)
        self.instance = instance
        # From the resource to here, as `ignore_changes` would spell it.
        self.path = path
        self.names = names
        # False where the files do not settle whether the block exists.
        self.certain = certain
        # The block does not exist in this root configuration. It is looked at only to see what it would use.
        self.disabled = disabled
        # The `dynamic` block that made this one.
        self.generator = generator
        self.parent = parent
        self._values: dict[str, Value] = {}
        self._blocks: dict[tuple[str, bool], list[ResolvedBlock]] = {}

    @property
    def dynamic_for_each(self) -> Site[Expression] | None:
        """The `for_each` of the `dynamic` block that made this one."""
        return Layers([self.generator]).expression("for_each") if self.generator else None

    def environment(self, site: Site[Expression]) -> Environment:
        return Environment(self.instance.scope, site.document, self.names)

    def evaluate(self, site: Site[Expression]) -> Value:
        return self.environment(site).evaluate(site.node)

    def evaluate_code(self, code: str) -> Value:
        """The value that an expression would have if it were written in this block."""
        return self.evaluate(Site(ForeignDocument(self.site.path, code.encode()), parse_expression(code)))

    def __getitem__(self, name: str) -> Value:
        """The configured value of an argument: null if it is not set."""
        if name not in self._values:
            if site := self.expression(name):
                self._values[name] = Lazy(self.evaluate, site)
            elif self.instance.partial:
                self._values[name] = unknown(f"{name} is set inside a registry module")
            else:
                self._values[name] = Value(None, missing_key=MissingKey(self.site, name))
        return self._values[name]

    def chain(self, name: str, value: Value | None = None) -> tuple[Step, ...]:
        return (value or self[name]).chain(name, self.expression(name))

    def nested(self, wanted: str, *, disabled: bool = False) -> list[ResolvedBlock]:
        """The nested blocks of a type. With `disabled`, an empty dynamic block yields a stand-in."""
        if (wanted, disabled) not in self._blocks:
            self._blocks[wanted, disabled] = self._expand(wanted, disabled=disabled)
        return self._blocks[wanted, disabled]

    def first(self, wanted: str) -> ResolvedBlock | None:
        return next(iter(self.nested(wanted)), None)

    def _expand(self, wanted: str, *, disabled: bool) -> list[ResolvedBlock]:
        bodies: list[ResolvedBlock] = []
        for site in self.block_sites(wanted) or self._json_blocks(wanted):
            is_dynamic = site.node.type == "dynamic"
            contents = site.node.body.blocks("content")[:1] if is_dynamic else (site.node,)
            repeats = self._repeats(site, wanted, disabled) if is_dynamic else [Repeat(None, {})]
            bodies += [
                ResolvedBlock(
                    self.instance,
                    (*self.path, wanted, len(bodies) + index),
                    [site.at(content)],
                    {**self.names, **repeat.names, **self._self_in(wanted)},
                    certain=self.certain and repeat.certain,
                    disabled=self.disabled or repeat.disabled,
                    generator=site if is_dynamic else None,
                    parent=self,
                )
                for content in contents
                for index, repeat in enumerate(repeats)
            ]
        return bodies

    def _self_in(self, wanted: str) -> dict[str, Value]:
        return {"self": Value(self)} if self.parent is None and wanted in _READING_SELF else {}

    def _json_blocks(self, wanted: str) -> list[Site[Block]]:
        """JSON does not tell a nested block from an argument: only who asks does."""
        site = self.expression(wanted)
        if site is None or not site.document.is_json:
            return []
        return [site.at(block) for block in json_blocks(wanted, site.node)]

    def _repeats(self, dynamic: Site[Block], wanted: str, disabled: bool) -> list[Repeat]:
        header = Layers([dynamic])
        iterator, for_each = header.expression("iterator"), header.expression("for_each")
        name = iterator.node.name if iterator and isinstance(iterator.node, Variable) else wanted
        collection = self.evaluate(for_each) if for_each else unknown("it has no for_each")
        repeats = each_repeats(collection, name, self.instance.scope.budget)
        return repeats or ([disabled_repeat(collection, name)] if disabled else [])

    def locate(self, path: AttributePath) -> tuple[ResolvedBlock, AttributePath]:
        """The innermost block on a path, and the rest of the path."""
        body = self
        while len(path) > 1 and isinstance(path[1], int) and isinstance(path[0], str):
            blocks = body.nested(path[0])
            if path[1] >= len(blocks):
                break
            body, path = blocks[path[1]], path[2:]
        return body, path

    def at(self, path: AttributePath) -> Value:
        """The configured value at a path such as `("os_disk", 0, "caching")`: null if it is not set."""
        body, rest = self.locate(path)
        if not rest:
            return Value(body)
        if not isinstance(rest[0], str):
            return Value(None)
        if len(rest) > 1 and isinstance(rest[1], int) and body.attribute(rest[0]) is None:
            return Value(None)
        value = body[rest[0]]
        for key in rest[1:]:
            if value.is_null:
                return Value(
                    None,
                    inputs=(value,),
                    missing_key=MissingKey(value, key) if isinstance(key, str) else None,
                )
            value = select(value, Value(key))
            if value.failed:
                value = Value(None, trail=value.trail, inputs=value.inputs, missing_key=value.missing_key)
        return value

    def read(self, name: str) -> Value:
        """What a reference to this block's attribute gives."""
        instance, path = self.instance, (*self.path, name)
        trail = (Step(instance.label, instance.block.site, instance, path),)
        if self.block_sites(name):
            blocks = self.nested(name)
            if blocks and all(block.certain for block in blocks):
                return Value([Value(block) for block in blocks], trail=trail)
        stated = self._provider_type(name)
        configured = self[name] if self.attribute(name) else None
        if configured and not configured.is_null and not instance.ignores(path):
            return self._as_stored(configured, stated).via(trail)
        reason = f"{instance.label}.{name} is known only to the provider"
        computed = Unknown(reason, instance=instance, path=path, sound=True, not_null=name == "id")
        return Value(computed, trail=trail, inputs=(configured,) if configured else (), type=stated)

    def _provider_type(self, name: str) -> Type | None:
        instance, path = self.instance, (*self.path, name)
        knowledge, type_ = instance.scope.workspace.knowledge, instance.schema_type
        schema = knowledge.schema_of(type_)
        # To tell the release in use takes a look at all modules of the root.
        versions = instance.provider if schema and schema.varies(type_, path) else EVERY_RELEASE
        member = knowledge.member(type_, path, versions)
        if member and not member.is_block and (member.type or member.is_set):
            return member.type or made("set", ANY)
        return STRING if name == "id" else None

    def _as_stored(self, configured: Value, stated: Type | None) -> Value:
        """A value that the provider would refuse fails where it is set, and not where it is read."""
        stored = Converter(self.instance.scope.budget).convert(configured, stated) if stated else configured
        return configured if stored.failed else stored


class Instance(ResolvedBlock):
    """One instance of a top-level block: a resource, a data source, a module call."""

    def __init__(self, scope: Scope, declaration: Declaration, repeat: Repeat) -> None:
        super().__init__(
            self,
            (),
            (),
            repeat.names,
            certain=scope.certain and repeat.certain,
            disabled=scope.disabled or repeat.disabled,
        )
        self.scope = scope
        self.declaration = declaration
        self.key = repeat.key
        # It stands for every instance of a count or for_each that is unknown.
        self.wildcard = repeat.wildcard

    def __repr__(self) -> str:
        return f"Instance({self.address})"

    @property
    def sites(self) -> Sequence[Site[Block]]:
        return self.declaration.sites

    def attribute(self, name: str) -> Site[Attribute] | None:
        return self.declaration.attribute(name)

    def expression(self, name: str) -> Site[Expression] | None:
        return self.declaration.expression(name)

    def arguments(self) -> Iterable[tuple[str, Site[Attribute]]]:
        return self.declaration.arguments()

    @property
    def type(self) -> str:
        return self.declaration.type

    @property
    def is_data(self) -> bool:
        return self.declaration.kind == "data"

    @property
    def schema_type(self) -> str:
        return f"data.{self.type}" if self.is_data else self.type

    @property
    def editable(self) -> bool:
        """It is written in the user's own code. If not, only the inputs of `owner` can be edited."""
        return self.scope.module.editable

    @property
    def partial(self) -> bool:
        """Only some of its arguments are seen, so one that is absent may still be set."""
        return self.scope.module.partial

    @property
    def modelled(self) -> bool:
        """It lies in a model or in an installed module: the opposite of `editable`."""
        return not self.editable

    @property
    def is_disabled_for_good(self) -> bool:
        """It is switched off in a module that is not the user's, and no variable of the user's has a say."""
        if self.editable or not self.disabled:
            return False
        if self.partial:
            return True
        if self.scope.call and self.scope.disabled:
            return self.scope.call.is_disabled_for_good
        switch = self.scope.repetition(self.declaration)
        if switch is None or switch.is_open:
            return False
        origins = (part.origin for part in switch.parts())
        holders = (
            self.scope.workspace.flow.holder(site) for site in origins if site and not is_foreign(site)
        )
        return all(holder and holder.kind != "variable" for holder in holders)

    @property
    def owner(self) -> Instance:
        """The block in the user's own code that answers for it: itself, the nearest call, or the unit."""
        call = self.scope.call
        if self.editable:
            return self
        return call.owner if call else self.scope.unit_owner if self.scope.config.remote else self

    @property
    def block(self) -> Declaration:
        return self.owner.declaration

    @property
    def local_address(self) -> str:
        if self.wildcard or self.key is None:
            return self.declaration.address + "[*]" * self.wildcard
        return f"{self.declaration.address}[{quote(self.key) if isinstance(self.key, str) else self.key}]"

    @property
    def label(self) -> str:
        """Its address from the user's module in which it is declared or called."""
        call = self.scope.call
        return f"{call.label}.{self.local_address}" if call and not self.editable else self.local_address

    @property
    def inner_address(self) -> str:
        """Its block's address from the module that `owner` calls, without keys. Empty if it is editable."""
        call = self.scope.call
        if self.editable:
            return ""
        return f"{call.inner_address if call else ''}.{self.declaration.address}".removeprefix(".")

    @cached_property
    def address(self) -> str:
        call = self.scope.call
        return f"{call.address}.{self.local_address}" if call else self.local_address

    @property
    def provider(self) -> Versions:
        """The releases of its provider that its root may use."""
        return self.scope.provider_versions(self.type.partition("_")[0])

    def ignores(self, path: AttributePath) -> bool:
        return self.declaration.ignored.covers(path)
