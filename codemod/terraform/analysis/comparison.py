"""Evaluates a project before and after an edit, as far as the references lead, and lists what differs."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from enum import Enum, auto
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from codemod.iteration import grouped
from codemod.syntax import AttributePath, Document, Entry, Node, Site
from codemod.terraform.analysis.consumers import NOT_VALUES
from codemod.terraform.analysis.equality import Equality, may_newly_fail, new_failure
from codemod.terraform.config.declarations import Declaration, Layers, name_of
from codemod.terraform.config.modules import Module
from codemod.terraform.config.references import FILE_READS
from codemod.terraform.eval.instances import Instance, ResolvedBlock
from codemod.terraform.eval.scopes import Scope
from codemod.terraform.eval.values import Value
from codemod.terraform.workspace import Workspace

# Their arguments are addresses and constants.
_STATIC_BLOCKS = ("moved", "removed", "terraform")
_READING_SELF = ("lifecycle", "provisioner", "connection")


class DifferenceKind(Enum):
    ARGUMENT = auto()
    # The blocks of a nested type come, go, or may do so.
    BLOCKS = auto()
    # The instances of a block come or go.
    INSTANCES = auto()
    CONDITION = auto()
    # An output of a root.
    OUTPUT = auto()


class Difference(NamedTuple):
    # As it was before the edit.
    instance: Instance
    path: AttributePath
    before: Value
    after: Value
    change: DifferenceKind = DifferenceKind.ARGUMENT
    # The edit is in its own text.
    is_edited: bool = False
    # The block is switched off in this root configuration.
    is_disabled: bool = False


class Failure(NamedTuple):
    """An error that the edit brings about."""

    # What fails, such as "local.subnets".
    name: str
    site: Site[Node]
    reason: str
    # The block exists for certain.
    is_certain: bool


class Comparison:
    def __init__(self, before: Workspace, after: Workspace, edited: Iterable[Path]) -> None:
        self._before, self._after = before, after
        self._equality = Equality()
        self._twins: dict[Scope, Scope | None] = {}
        self._differences: dict[tuple[Instance, AttributePath], Difference] = {}
        self._failures: dict[Site[Node], Failure] = {}
        # The blocks to compare, each with the changed names that lead to it.
        self._waiting: dict[tuple[Scope, Declaration], set[str]] = {}
        # In each scope as it was, the names such as `local.x` whose values differ.
        self.changed_names: dict[Scope, set[str]] = {}
        # The blocks of the project as it was that are gone.
        self.removed: list[Declaration] = []
        for path in dict.fromkeys(name for each in edited for name in before.names(each)):
            self._start_in(path)
        while self._waiting:
            scope, block = key = next(iter(self._waiting))
            self._compare(scope, block, self._waiting.pop(key))
        # The values whose elements may no longer have one type, which the files do not settle.
        self.doubts = sorted(
            {
                name
                for scope, twin in self._twins.items()
                if twin
                for name, _ in twin.budget.doubts - scope.budget.doubts
            }
        )

    @cached_property
    def differences(self) -> list[Difference]:
        return list(self._differences.values())

    @property
    def failures(self) -> list[Failure]:
        return list(self._failures.values())

    def twin(self, scope: Scope) -> Scope | None:
        """The same instance of a module after the edit."""
        if scope not in self._twins:
            if scope.call is None:
                self._twins[scope] = self._after.root_scope(scope.config)
            elif (outer := self.twin(scope.call.scope)) and (
                block := _find(scope.call.declaration, outer.module)
            ):
                for old, new in _paired(scope.call.scope, scope.call.declaration, outer, block):
                    if child := old.scope.child(old):
                        self._twins[child] = new.scope.child(new)
        return self._twins.setdefault(scope, None)

    def _start_in(self, path: Path) -> None:
        before, after = self._before, self._after
        for reader in before.flow.data_readers(path):
            self._reach(reader, FILE_READS)
        if before.project.is_data(path):
            return
        new = after.checked_document(path)
        old = before.document(path) if before.loads(path) else Document(path, b"")
        if old is None or new is None:
            return
        entries = _changed_entries(old, new)
        configs = before.flow.configs_reading(path)
        if not before.loads(path):
            configs = [
                config for config in before.project.configs if path in after.later_config(config).var_files
            ]
        for config in configs:
            scope = before.root_scope(config)
            names = {entry.type for entry in entries}
            for variable in scope.module.declarations("variable"):
                if variable.name in names or (path not in config.var_files and path in config.input_files):
                    self._enqueue(scope, variable)
        if path in after.project.modules.get(path.parent, ()):
            self._start_in_module(before.module(path.parent), after.module(path.parent), entries)

    def _start_in_module(self, old: Module, new: Module, entries: Collection[Entry]) -> None:
        for kind, labels in dict.fromkeys((entry.type, entry.labels) for entry in entries):
            if kind in _STATIC_BLOCKS:
                continue
            was, now = old.declaration(kind, *labels), new.declaration(kind, *labels)
            if was and not now and kind != "locals":
                self.removed.append(was)
            for scope in self._before.scopes_of(old):
                if kind == "locals":
                    for name in {**old.locals, **new.locals}:
                        if _text(old.local(name)) != _text(new.local(name)):
                            self._local(scope, name)
                elif was and now:
                    # A provider has a block for each alias.
                    aliases = old.declarations(kind) if kind == "provider" else ()
                    for block in aliases or (was,):
                        self._enqueue(scope, block)
                elif was:
                    self._reach(scope, name_of(was))
                elif now and (twin := self.twin(scope)):
                    self._check_new(twin, now)

    def _enqueue(self, scope: Scope, block: Declaration, *names: str) -> None:
        self._waiting.setdefault((scope, block), set()).update(names)

    def _reach(self, scope: Scope, name: str) -> None:
        if name not in (changed := self.changed_names.setdefault(scope, set())):
            changed.add(name)
            for holder in scope.module.references(name):
                self._enqueue(scope, holder, name)

    def _compare(self, scope: Scope, block: Declaration, names: set[str]) -> None:
        if block.kind == "locals":
            for local in sorted(
                {local for name in names for local in scope.module.locals_holding(block, name)}
            ):
                self._local(scope, local)
            return
        twin = self.twin(scope)
        later = _find(block, twin.module) if twin else None
        if twin is None or later is None or block.kind in _STATIC_BLOCKS:
            return
        if block.kind == "variable":
            self._variable(scope, block, twin, later, names)
            return
        iterators = self._repetition(scope, block, twin, later)
        for old, new in _paired(scope, block, twin, later):
            self._body(old, new, names, iterators)

    def _local(self, scope: Scope, name: str) -> None:
        if twin := self.twin(scope):
            site = twin.module.local(name) or scope.module.local(name)
            assert site
            self._named(scope, twin, f"local.{name}", site)
            if _text(scope.module.local(name)) == _text(twin.module.local(name)):
                self._check_unknown(f"local.{name}", site, scope, twin)

    def _variable(
        self, scope: Scope, old: Declaration, twin: Scope, new: Declaration, names: set[str]
    ) -> None:
        self._named(scope, twin, name_of(old), new.site)
        for before, after in _paired(scope, old, twin, new):
            self._nested(before, after, "validation", names, ())

    def _named(self, scope: Scope, twin: Scope, name: str, site: Site[Node]) -> None:
        old, new = (each.resolve(name.split("."))[0] for each in (scope, twin))
        if not self._equality.same(old, new):
            self._check(name, site, old, new, certain=twin.certain)
            self._reach(scope, name)

    def _repetition(self, scope: Scope, old: Declaration, twin: Scope, new: Declaration) -> Collection[str]:
        """Gives the names that stand for the elements, if those differ."""
        before, after = scope.repetition(old) or Value(None), twin.repetition(new) or Value(None)
        if self._equality.same(before, after):
            return ()
        self._check(new.address, new.repetition or new.site, before, after, certain=twin.certain)
        keys = [
            {(each.key, each.certain) for each in side.instances(block)}
            for side, block in ((scope, old), (twin, new))
        ]
        # The elements of a set are its keys.
        deciding = (
            before,
            after,
            *(each for side in (before, after) if side.is_set for each in side.elements()),
        )
        if keys[0] != keys[1] or not all(each.known for each in deciding):
            instance = scope.instances_or_disabled(old)[0]
            is_edited = _text(old.repetition) != _text(new.repetition)
            self._note(
                Difference(instance, (), before, after, DifferenceKind.INSTANCES, is_edited, scope.disabled)
            )
        return ("each", "count")

    def _body(
        self, old: ResolvedBlock, new: ResolvedBlock, names: set[str], iterators: Collection[str]
    ) -> None:
        # Conditions read `self`, so they come after all that can change it.
        count = len(self._differences)
        for name in dict.fromkeys((*old.attribute_names(), *new.attribute_names())):
            if name not in NOT_VALUES and not _is_meta(old, name):
                self._argument(old, new, name, names, iterators)
        kinds = sorted(
            dict.fromkeys((*old.block_types(), *new.block_types())), key=_READING_SELF.__contains__
        )
        for kind in kinds:
            reads_self = kind in _READING_SELF and len(self._differences) > count
            self._nested(old, new, kind, names, (*iterators, "self") if reads_self else iterators)

    def _argument(
        self, old: ResolvedBlock, new: ResolvedBlock, name: str, names: set[str], iterators: Collection[str]
    ) -> None:
        # The whole argument is asked first, as that needs no parsing.
        written = old.attribute(name)
        if (
            written
            and written.text == _text(new.attribute(name))
            and not _is_touched(old, [written], names, iterators)
        ):
            return
        was, now = old.expression(name), new.expression(name)
        is_edited = _text(was) != _text(now)
        if not is_edited and not _is_touched(old, [was] if was else [], names, iterators):
            return
        instance, before, after = old.instance, old[name], new[name]
        if self._equality.same(before, after) and (after.known or not is_edited):
            return
        path = (*old.path, name)
        if not (new.disabled and is_edited):
            self._check(f"{name} of {instance.address}", now or new.site, before, after, certain=new.certain)
        kind = instance.declaration.kind
        if kind == "output" and now and not is_edited:
            self._check_unknown(instance.address, now, instance.scope, new.instance.scope)
        if name == "condition" and old.parent and kind != "provider" and _holds_conditions(old):
            self._note(
                Difference(
                    instance, path, before, after, DifferenceKind.CONDITION, is_edited, not new.certain
                )
            )
        elif kind == "module":
            self._input(
                instance,
                Difference(instance, path, before, after, DifferenceKind.ARGUMENT, is_edited, old.disabled),
            )
        elif kind == "output" and instance.scope.call:
            self.changed_names.setdefault(instance.scope, set()).add(name_of(instance.declaration))
            self._reach(instance.scope.call.scope, name_of(instance.scope.call.declaration))
        elif kind == "output":
            self._note(Difference(instance, path, before, after, DifferenceKind.OUTPUT, is_edited))
        else:
            parts = list(self._equality.differing(before, after))
            for keys, had, has in parts or ([] if after.known else [((), before, after)]):
                self._note(
                    Difference(
                        instance, (*path, *keys), had, has, DifferenceKind.ARGUMENT, is_edited, old.disabled
                    )
                )

    def _input(self, call: Instance, difference: Difference) -> None:
        child = call.scope.child(call)
        variable = child and child.module.declaration("variable", str(difference.path[0]))
        if child and variable:
            self._enqueue(child, variable)
        else:
            self._note(difference)

    def _nested(
        self, old: ResolvedBlock, new: ResolvedBlock, kind: str, names: set[str], iterators: Collection[str]
    ) -> None:
        sites = old.block_sites(kind)
        is_edited = [*map(_text, sites)] != [*map(_text, new.block_sites(kind))]
        if not is_edited and not _is_touched(old, sites, names, iterators):
            return
        before, after = old.nested(kind, disabled=True), new.nested(kind, disabled=True)
        switches = Value(list(_collections(old, kind))), Value(list(_collections(new, kind)))
        is_switched = not self._equality.same(*switches)
        if is_switched:
            where = f"{kind} of {old.instance.address}"
            self._check(where, new.site, *switches, certain=new.certain)
        is_unsettled = is_switched and not all(each.known for side in switches for each in side.elements())
        is_wrapped = [bool(block.generator) for block in before] != [bool(block.generator) for block in after]
        # A wrapped block is still there for certain, unless a library's callers have a say.
        is_wrapped &= any(each.is_open for side in switches for each in side.elements())
        is_alike = [*map(_state, before)] == [*map(_state, after)]
        if kind not in _READING_SELF and (is_unsettled or is_wrapped or not is_alike):
            had, has = (Value([Value(block) for block in body.nested(kind)]) for body in (old, new))
            self._note(
                Difference(
                    old.instance, (*old.path, kind), had, has, DifferenceKind.BLOCKS, is_edited, old.disabled
                )
            )
        if len(before) == len(after):
            for was, now in zip(before, after, strict=True):
                if was.disabled or not now.disabled:
                    self._body(was, now, names, (*iterators, *was.names) if is_switched else iterators)
        elif not any(new_failure(None, value) for block in before for _, value in _values(block)):
            for block in after:
                self._check_block(block)

    def _check_new(self, scope: Scope, block: Declaration) -> None:
        if block.kind == "variable":
            self._check(name_of(block), block.site, None, scope.resolve(("var", block.name))[0], certain=True)
        elif block.kind in ("resource", "data", "module", "output"):
            for instance in scope.instances(block):
                self._check_block(instance)

    def _check_block(self, block: ResolvedBlock) -> None:
        for site, value in () if block.disabled else _values(block):
            self._check(block.instance.address, site, None, value, certain=block.certain)

    def _check(
        self, name: str, site: Site[Node], before: Value | None, after: Value, *, certain: bool
    ) -> None:
        if reason := new_failure(before, after):
            known = self._failures.get(site)
            if known is None or (certain and not known.is_certain):
                self._failures[site] = Failure(name, site, reason, certain)

    def _check_unknown(self, name: str, site: Site[Node], scope: Scope, twin: Scope) -> None:
        """A local or an output is evaluated even if nothing reads it."""
        if site not in self._failures and may_newly_fail(site, scope, twin, self._equality.same):
            reason = "it takes apart a value that changes, and that the files do not give"
            self._failures[site] = Failure(name, site, reason, is_certain=False)

    def _note(self, difference: Difference) -> None:
        instance = difference.instance
        self._differences[instance, difference.path] = difference
        if instance.declaration.kind in ("resource", "data", "ephemeral", "module"):
            self._reach(instance.scope, name_of(instance.declaration))


def _is_meta(body: ResolvedBlock, name: str) -> bool:
    """Whether it says which instances there are, and is no value of one."""
    if body.path:
        return (*body.path, name) == ("lifecycle", 0, "enabled")
    return name in ("count", "for_each") or (name, body.instance.declaration.kind) == ("to", "import")


def _holds_conditions(body: ResolvedBlock) -> bool:
    return body.path[-2] in ("validation", "precondition", "postcondition", "assert")


def _text(site: Site[Node] | None) -> str | None:
    return site.text if site else None


def _state(block: ResolvedBlock) -> tuple[bool, bool]:
    return block.certain, block.disabled


def _changed_entries(old: Document, new: Document) -> list[Entry]:
    was, now = (
        {document.text[each.start : each.end]: each for each in document.outline} for document in (old, new)
    )
    return [*(was[text] for text in was if text not in now), *(now[text] for text in now if text not in was)]


def _find(block: Declaration, module: Module) -> Declaration | None:
    """The same block in another version of its module."""
    if module is block.module:
        return block
    if block.kind in ("provider", "import"):
        position = list(block.module.declarations(block.kind)).index(block)
        return next(iter(module.declarations(block.kind)[position:]), None)
    return module.declaration(block.kind, *block.labels)


def _paired(
    scope: Scope, old: Declaration, twin: Scope, new: Declaration
) -> Iterator[tuple[Instance, Instance]]:
    """A block that is switched off counts, as another root configuration may switch it on."""
    later = grouped((instance.key, instance) for instance in reversed(twin.instances_or_disabled(new)))
    for instance in scope.instances_or_disabled(old):
        if later.get(instance.key) and not instance.is_disabled_for_good:
            yield instance, later[instance.key].pop()


def _is_touched(
    body: ResolvedBlock, sites: Iterable[Site[Node]], names: set[str], iterators: Collection[str]
) -> bool:
    module = body.instance.scope.module
    return any(
        module.refers_to(site, names) or any(word in site.text for word in iterators) for site in sites
    )


def _collections(body: ResolvedBlock, kind: str) -> Iterator[Value]:
    """What the `dynamic` blocks of a type are made from."""
    for site in body.block_sites(kind):
        if site.node.type == "dynamic" and (for_each := Layers([site]).expression("for_each")):
            yield body.evaluate(for_each)


def _values(block: ResolvedBlock) -> Iterator[tuple[Site[Node], Value]]:
    yield from ((site, block[name]) for name, site in block.arguments() if name not in NOT_VALUES)
    for kind in block.block_types():
        for nested in block.nested(kind):
            yield from _values(nested)
