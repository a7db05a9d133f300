"""Follows a definition to its consumers. Names lead to what may use it; evaluation tells what does."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from codemod.iteration import grouped
from codemod.syntax import AttributePath, Block, Document, Expression, Node, Site
from codemod.terraform.config.declarations import Declaration, Layers, name_of
from codemod.terraform.config.project import RootConfig
from codemod.terraform.config.references import FILE_READS
from codemod.terraform.eval.files import may_be_text_of
from codemod.terraform.eval.instances import Instance, ResolvedBlock
from codemod.terraform.eval.scopes import Scope
from codemod.terraform.eval.values import Value

if TYPE_CHECKING:
    from codemod.terraform.workspace import Workspace

Test = Callable[[Value], bool]
Written = Site[Expression] | Site[Block]
Anchor = Written | Document
# An expression, or a key that an object lacks.
Spot = Anchor | tuple[Anchor, str]
# Those that a value rests on directly.
Anchors = Callable[[Value], Iterable[Spot]]
# Whether a piece of a block's text can get the value that is sought, given the iterators that may hold it.
_Lead = Callable[[Site[Node], Collection[str]], bool]

NOT_VALUES = frozenset(
    {"depends_on", "provider", "providers", "ignore_changes", "replace_triggered_by", "error_message"}
)
_REPETITIONS = ("count", "for_each")
# So many instances or elements are worth an index, since each of them may ask for a search.
MANY = 16


class Role(StrEnum):
    """What a consumer does with a value."""

    ARGUMENT = "argument"
    # A count or a for_each.
    REPETITION = "repetition"
    # Of a validation, a precondition, a postcondition or a check.
    CONDITION = "condition"
    # An output of the root.
    OUTPUT = "output"
    # An input of a module that cannot be read.
    INPUT = "input"


@dataclass(frozen=True, slots=True)
class Consumer:
    """A place where a value leaves the language: for a provider, a module out of sight, or the user."""

    body: ResolvedBlock
    name: str
    # Its expression, or the block that lacks it.
    site: Written
    value: Value
    role: Role

    @property
    def instance(self) -> Instance:
        return self.body.instance

    @property
    def path(self) -> AttributePath:
        return (*self.body.path, self.name)

    def __str__(self) -> str:
        config = self.instance.scope.config.label
        what = "a condition" if self.role is Role.CONDITION else self.name
        return f"{what} of {self.instance.address}" + (f" (with {config})" if config else "")


class _AnchorIndex:
    """The parts of large values and the instances of much repeated blocks, by the places they rest on."""

    def __init__(self, anchors: Anchors) -> None:
        self._anchors = anchors
        self._parts: dict[Value, dict[Spot, list[Value]]] = {}
        # None is a key if some instance passes a whole block on. Then any search has to examine them all.
        self._instances: dict[tuple[Instance, str | None], dict[Spot | None, list[Instance]]] = {}
        self.holds_a_block = cache(_holds_a_block)

    def parts(self, value: Value, spots: Sequence[Spot]) -> Iterable[Value]:
        if value not in self._parts:
            self._parts[value] = grouped(
                (anchor, part) for part in value.parts() for anchor in self._anchors(part)
            )
        return (part for spot in spots for part in self._parts[value].get(spot, ()))

    def instances(
        self, instances: list[Instance], name: str | None, spots: Sequence[Spot]
    ) -> Iterable[Instance]:
        key = (instances[0], name if instances[0].declaration.kind == "module" else None)
        if key not in self._instances:
            self._instances[key] = grouped(
                (anchor, instance) for instance in instances for anchor in self._anchors_in(instance, name)
            )
        by_anchor = self._instances[key]
        found = [by_anchor[spot] for spot in spots if spot in by_anchor]
        return instances if None in by_anchor or len(found) > 1 else next(iter(found), ())

    def _anchors_in(self, instance: Instance, name: str | None) -> set[Spot | None]:
        """A search that finds nothing looks at all that any other would look at first."""
        seen: set[Spot | None] = set()

        def note(value: Value) -> bool:
            seen.update(self._anchors(value))
            return False

        search = Search(note)
        search.examine(instance, name, lambda site, iterators: True)
        return seen | {None} if search.goes_on else seen


class Search:
    """`place` is where the value is defined. If that is a block, `absent` is the argument that it lacks."""

    def __init__(
        self,
        matches: Test,
        place: Anchor | None = None,
        absent: str | None = None,
        index: _AnchorIndex | None = None,
        *,
        through_resources: bool = True,
    ) -> None:
        self._matches = matches
        self._place = place
        self._absent = absent
        self._index = index
        self._spots: list[Spot] = [place] if place else []
        self._spots += [(place, absent)] if place and absent is not None else []
        self._through_resources = through_resources
        # A block is examined again when a new name leads to it. Its consumers keep their place in the result.
        self._found: dict[tuple[Instance, str | None], list[Consumer]] = {}
        self._latest: list[Consumer] = []
        # The names that have been reached and that a block refers to.
        self._leading_to: dict[tuple[Scope, Declaration], list[str]] = {}
        self._reached: dict[Scope, set[str]] = {}
        self._followed: dict[tuple[Scope, Declaration], set[str]] = {}
        self._waiting: list[tuple[Scope, str]] = []
        # The values that are seen to have no part that matches.
        self._unaffected: set[Value] = set()

    @property
    def goes_on(self) -> bool:
        """Whether it has reached a name that is still to be followed."""
        return bool(self._waiting)

    def start_in(self, scope: Scope, holder: Declaration) -> None:
        if holder.kind == "variable":
            self.offer(scope, name_of(holder))
        elif holder.kind == "locals":
            assert isinstance(self._place, Site)
            for item in holder.site.node.body.attributes:
                if item.start <= self._place.node.start < item.end:
                    self.offer(scope, f"local.{item.name}")
        else:
            self._visit(scope, holder, None)

    def offer(self, scope: Scope, name: str) -> None:
        if name in self._reached.get(scope, ()):
            return
        if self._passes_on(scope.resolve(name.split(".", 1))[0]):
            self.reach(scope, name)

    def reach(self, scope: Scope, name: str) -> None:
        if name not in (reached := self._reached.setdefault(scope, set())):
            reached.add(name)
            self._waiting.append((scope, name))
            for holder in scope.module.references(name):
                self._leading_to.setdefault((scope, holder), []).append(name)

    def finish(self) -> list[Consumer]:
        while self._waiting:
            scope, name = self._waiting.pop()
            for holder in scope.module.holders(name):
                if holder.kind == "locals":
                    for local in scope.module.locals_holding(holder, name):
                        self.offer(scope, f"local.{local}")
                else:
                    self._visit(scope, holder, name)
        distinct: dict[tuple[Instance, AttributePath, Written], Consumer] = {}
        for consumers in self._found.values():
            for consumer in consumers:
                distinct.setdefault((consumer.instance, consumer.path, consumer.site), consumer)
        return list(distinct.values())

    def _uses(self, value: Value) -> bool:
        if self._index and self._place and _is_large(value):
            return any(map(self._matches, self._index.parts(value, self._spots)))
        cleared = []
        for part in value.parts(but=self._unaffected):
            if self._matches(part):
                return True
            cleared.append(part)
        self._unaffected.update(cleared)
        return False

    def _passes_on(self, value: Value) -> bool:
        holds_a_block = self._index.holds_a_block if self._index and _is_large(value) else _holds_a_block
        return self._uses(value) or holds_a_block(value)

    def _visit(self, scope: Scope, holder: Declaration, name: str | None) -> None:
        if holder.kind != "module" and name in self._followed.get((scope, holder), ()):
            return
        names = self._followed[scope, holder] = set(self._leading_to.get((scope, holder), ()))
        instances = scope.instances_or_disabled(holder)
        likely: Iterable[Instance] = instances
        if self._index and self._place and len(instances) >= MANY:
            likely = self._index.instances(instances, name, self._spots)

        def leads(site: Site[Node], iterators: Collection[str]) -> bool:
            if scope.module.refers_to(site, names):
                return True
            return self._touches_place(site) or any(iterator in site.text for iterator in iterators)

        for instance in likely:
            self.examine(instance, name, leads)

    def _touches_place(self, site: Site[Node]) -> bool:
        place = self._place
        if not isinstance(place, Site) or place.node.end <= site.node.start:
            return False
        return place.node.start < site.node.end and place.path == site.path

    def examine(self, instance: Instance, name: str | None, leads: _Lead) -> None:
        if instance.is_disabled_for_good:
            return
        holder = instance.declaration
        self._latest = self._found[instance, name if holder.kind == "module" else None] = []
        iterators = self._repetition(instance, leads)
        if holder.kind == "module":
            self._call(instance, name, iterators, leads)
        elif holder.kind == "output":
            self._output(instance, leads)
        elif holder.kind == "variable":
            self._nested(instance, iterators, leads)
        elif self._body(instance, iterators, leads) and (
            self._through_resources or holder.kind != "resource"
        ):
            self.reach(instance.scope, name_of(holder))

    def _repetition(self, instance: Instance, leads: _Lead) -> Collection[str]:
        """Gives `each` or `count`, if it may pass the value on."""
        iterators: Collection[str] = ()
        for name in _REPETITIONS:
            if (site := instance.expression(name)) and leads(site, ()):
                value = instance.scope.repetition(instance.declaration)
                assert value is not None
                self._consider(instance, name, site, _keys_of(value), Role.REPETITION)
                iterators = instance.names
        if (site := instance.declaration.enabled) and leads(site, ()):
            self._consider(instance, "enabled", site, instance.evaluate(site), Role.REPETITION)
        return iterators

    def _call(self, call: Instance, name: str | None, iterators: Collection[str], leads: _Lead) -> None:
        if self._absent and self._place == call.site and (child := call.scope.child(call)):
            self.offer(child, f"var.{self._absent}")
        through_each = "each" in iterators and self._passes_on(call.names["each"])
        for argument, site in call.arguments():
            if argument in NOT_VALUES or argument in _REPETITIONS:
                continue
            mentioned = leads(site, iterators) if name is None else call.scope.module.refers_to(site, (name,))
            if not (mentioned or (through_each and "each" in site.text)):
                continue
            if not self._passes_on(call[argument]):
                continue
            child = call.scope.child(call)
            if child and child.module.declaration("variable", argument):
                self.offer(child, f"var.{argument}")
            else:
                self._consider_argument(call, argument, Role.INPUT)

    def _output(self, output: Instance, leads: _Lead) -> None:
        self._nested(output, (), leads)
        call = output.scope.call
        if call is None and output.attribute("value"):
            self._consider_argument(output, "value", Role.OUTPUT)
        elif call and self._passes_on(output["value"]):
            self.reach(call.scope, name_of(call.declaration))

    def _body(self, body: ResolvedBlock, iterators: Collection[str], leads: _Lead) -> bool:
        used = self._nested(body, iterators, leads)
        if self._absent and self._place == body.site:
            used |= self._consider(body, self._absent, body.site, body[self._absent], Role.ARGUMENT)
        for name, site in body.arguments():
            is_value = name not in NOT_VALUES and not (body.parent is None and name in _REPETITIONS)
            if is_value and leads(site, iterators):
                role = Role.CONDITION if name == "condition" and body.parent else Role.ARGUMENT
                used |= self._consider_argument(body, name, role)
        return used

    def _nested(self, body: ResolvedBlock, iterators: Collection[str], leads: _Lead) -> bool:
        used = False
        for wanted in body.block_types():
            sites = body.block_sites(wanted)
            if not any(leads(site, iterators) for site in sites):
                continue
            is_iterated = False
            for site in sites:
                for_each = Layers([site]).expression("for_each") if site.node.type == "dynamic" else None
                if for_each and leads(for_each, iterators):
                    is_iterated = True
                    keys = _keys_of(body.evaluate(for_each))
                    used |= self._consider(body, wanted, for_each, keys, Role.REPETITION)
            for nested in body.nested(wanted, disabled=True):
                used |= self._body(nested, nested.names if is_iterated else iterators, leads)
        return used

    def _consider_argument(self, body: ResolvedBlock, name: str, role: Role) -> bool:
        site = body.expression(name)
        return site is not None and self._consider(body, name, site, body[name], role)

    def _consider(self, body: ResolvedBlock, name: str, site: Written, value: Value, role: Role) -> bool:
        if is_used := self._uses(value):
            self._latest.append(Consumer(body, name, site, value, role))
        return is_used


def _is_large(value: Value) -> bool:
    return isinstance(value.data, (list, dict)) and len(value.data) >= MANY


def _holds_a_block(value: Value) -> bool:
    """An argument of the block may hold what is sought, and can be read wherever the value goes."""
    return any(isinstance(part.data, ResolvedBlock) for part in value.parts(inputs=False))


def _keys_of(collection: Value) -> Value:
    is_keyed = isinstance(collection.data, (list, dict)) and not collection.is_set
    return collection.shape if is_keyed else collection


class Flow:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._starts: dict[Path, tuple[list[int], list[Declaration]]] = {}
        self._taking_text: dict[Path, list[Consumer]] = {}
        self._indexes: dict[Anchors, _AnchorIndex] = {}

    def consumers(
        self, place: Anchor, matches: Test, absent: str | None = None, anchors: Anchors | None = None
    ) -> list[Consumer]:
        """All consumers of the values that are defined at a place and pass a test.

        `absent` names the argument that a block lacks, or the key that an object does. `anchors` speeds up
        many searches, if only a value for which it gives the place, or that with `absent`, can pass the test.
        """
        index = self._indexes.setdefault(anchors, _AnchorIndex(anchors)) if anchors else None
        search = Search(matches, place, absent, index)
        document = place if isinstance(place, Document) else place.document
        if holder := None if isinstance(place, Document) else self.holder(place):
            for scope in self._workspace.scopes_of(holder.module):
                search.start_in(scope, holder)
        for config in self.configs_reading(document.path):
            scope = self._workspace.root_scope(config)
            for name in _variables_set(place, scope):
                search.offer(scope, f"var.{name}")
        if document.path not in self._workspace.project.data_files:
            return search.finish()
        return self._from_file_reads(search, document.path) + self._text_consumers(document.path)

    def data_readers(self, path: Path) -> Iterator[Scope]:
        """The instances of the modules that may read a data file."""
        for folder in self._workspace.project.data_files.get(path, ()):
            yield from self._workspace.scopes_of(self._workspace.module(folder))

    def _from_file_reads(self, search: Search, path: Path) -> list[Consumer]:
        for scope in self.data_readers(path):
            search.reach(scope, FILE_READS)
        return search.finish()

    def _text_consumers(self, path: Path) -> list[Consumer]:
        """Those that any edit of a data file would change, since they take its text as a whole."""
        if path not in self._taking_text:
            self._taking_text[path] = self._from_file_reads(Search(may_be_text_of(path)), path)
        return self._taking_text[path]

    def configs_reading(self, path: Path) -> Sequence[RootConfig]:
        """Those that take inputs from a file."""
        return self._readers.get(path, ())

    @cached_property
    def _readers(self) -> dict[Path, list[RootConfig]]:
        return grouped(
            (path, config) for config in self._workspace.project.configs for path in {*config.input_files}
        )

    def first_consumers(self, holder: Declaration, site: Site[Expression], matches: Test) -> list[Consumer]:
        """Those that get the value of an expression in a block without a resource passing it on."""
        search = Search(matches, site, through_resources=False)
        for scope in self._workspace.scopes_of(holder.module):
            search.start_in(scope, holder)
        return search.finish()

    def consumers_from(self, instance: Instance, matches: Test) -> list[Consumer]:
        """The consumers of those attributes of an instance that pass a test."""
        search = Search(matches)
        search.reach(instance.scope, name_of(instance.declaration))
        return search.finish()

    def holder(self, site: Site[Node]) -> Declaration | None:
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
