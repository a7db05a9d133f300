"""Follows a definition forwards, to everything that consumes it."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING

from codemod.records import record
from codemod.syntax import AttributePath, Block, Document, Expression, Site
from codemod.terraform.bodies import Body, Instance
from codemod.terraform.declarations import Declaration, Layers
from codemod.terraform.references import name_of, names_in
from codemod.terraform.scopes import Scope
from codemod.terraform.values import Value

if TYPE_CHECKING:
    from codemod.terraform.workspace import Workspace

Test = Callable[[Value], bool]
Written = Site[Expression] | Site[Block]
Anchor = Written | Document
# The places that a value rests on directly.
Anchors = Callable[[Value], Iterable[Anchor]]

_NOT_VALUES = frozenset(
    {"depends_on", "provider", "providers", "ignore_changes", "replace_triggered_by", "error_message"}
)
_REPETITIONS = ("count", "for_each")
# So many instances or elements are worth an index, since each of them may ask for a search.
MANY = 16


class Role(StrEnum):
    ARGUMENT = "argument"
    # A count or a for_each.
    REPETITION = "repetition"
    # Of a validation, a precondition, a postcondition or a check.
    CONDITION = "condition"
    # An output of the root.
    OUTPUT = "output"
    # An input of a module that cannot be read.
    INPUT = "input"


@record
class Consumer:
    """A place where a value leaves the language: for a provider, a module out of sight, or the user."""

    body: Body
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
        run = self.instance.scope.run.label
        what = "a condition" if self.role is Role.CONDITION else self.name
        return f"{what} of {self.instance.address}" + (f" (with {run})" if run else "")


class Flow:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._starts: dict[Path, tuple[list[int], list[Declaration]]] = {}
        self._indexes: dict[Anchors, _Index] = {}

    def consumers(
        self, place: Anchor, matches: Test, absent: str | None = None, anchors: Anchors | None = None
    ) -> list[Consumer]:
        """The consumers, in every run, of the values that are defined at a place and pass a test.

        Where the place is a block, `absent` names the argument that it lacks. `anchors` speeds up many
        searches, if only a value for which it gives the place can pass the test.
        """
        index = self._indexes.setdefault(anchors, _Index(anchors)) if anchors else None
        search = _Search(matches, (place, absent) if absent else None, (index, place) if index else None)
        document = place if isinstance(place, Document) else place.document
        if holder := None if isinstance(place, Document) else self.holder(place):
            for scope in self._workspace.scopes_of(holder.module):
                search.start_in(scope, holder, place)
        for run in self._workspace.project.runs:
            if document.path in run.var_files or document.path in run.terragrunt:
                scope = self._workspace.root_scope(run)
                for name in _variables_set(place, scope):
                    search.offer(scope, f"var.{name}")
        return search.finish()

    def first_consumers(self, site: Site[Expression], matches: Test) -> list[Consumer]:
        """Those that get the value of an expression in a module without a resource passing it on."""
        search = _Search(matches, through_resources=False)
        if holder := self.holder(site):
            for scope in self._workspace.scopes_of(holder.module):
                search.start_in(scope, holder, site)
        return search.finish()

    def consumers_from(self, instance: Instance, matches: Test) -> list[Consumer]:
        """The consumers of those attributes of an instance that pass a test."""
        search = _Search(matches)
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
            for declaration in self._workspace.module(path.parent).declarations():
                yield from (
                    (span.start, declaration) for file, span in declaration.spans if file.path == path
                )


def _variables_set(place: Anchor, root: Scope) -> Iterable[str]:
    if isinstance(place, Site) and place.path in root.run.var_files:
        return [entry.type for entry in place.document.outline if entry.start <= place.node.start < entry.end]
    return [variable.name for variable in root.module.declarations("variable")]


class _Index:
    """The parts of large values and the instances of much repeated blocks, by the places they rest on."""

    def __init__(self, anchors: Anchors) -> None:
        self._anchors = anchors
        self._parts: dict[Value, dict[Anchor, list[Value]]] = {}
        self._instances: dict[tuple[Instance, str | None], dict[Anchor, list[Instance]]] = {}

    def parts(self, value: Value, place: Anchor) -> Iterable[Value]:
        if value not in self._parts:
            found: dict[Anchor, list[Value]] = {}
            for part in value.parts():
                for anchor in self._anchors(part):
                    found.setdefault(anchor, []).append(part)
            self._parts[value] = found
        return self._parts[value].get(place, ())

    def instances(self, instances: list[Instance], name: str | None, place: Anchor) -> Iterable[Instance]:
        key = (instances[0], name if instances[0].declaration.kind == "module" else None)
        if key not in self._instances:
            found: dict[Anchor, list[Instance]] = {}
            for instance in instances:
                for anchor in self._anchors_in(instance, name):
                    found.setdefault(anchor, []).append(instance)
            self._instances[key] = found
        return self._instances[key].get(place, ())

    def _anchors_in(self, instance: Instance, name: str | None) -> set[Anchor]:
        """A search that finds nothing looks at all that any other would look at first."""
        seen: set[Anchor] = set()

        def note(value: Value) -> bool:
            seen.update(self._anchors(value))
            return False

        _Search(note).examine(instance, name)
        return seen


class _Search:
    """Names lead to the blocks that may use them. Evaluation tells which of those really do."""

    def __init__(
        self,
        matches: Test,
        absent: tuple[Anchor, str] | None = None,
        indexed: tuple[_Index, Anchor] | None = None,
        through_resources: bool = True,
    ) -> None:
        self._through_resources = through_resources
        self._indexed = indexed
        self._matches = matches
        self._absent = absent
        self._found: dict[tuple[Instance, AttributePath, Written], Consumer] = {}
        self._reached: set[tuple[Scope, str]] = set()
        self._visited: set[tuple[Scope, Declaration]] = set()
        self._waiting: list[tuple[Scope, str]] = []

    def start_in(self, scope: Scope, holder: Declaration, place: Anchor) -> None:
        if holder.kind == "variable":
            self.offer(scope, name_of(holder))
        elif holder.kind == "locals":
            assert isinstance(place, Site)
            for item in holder.site.node.body.attributes:
                if item.start <= place.node.start < item.end:
                    self.offer(scope, f"local.{item.name}")
        else:
            self._visit(scope, holder, None)

    def offer(self, scope: Scope, name: str) -> None:
        if (scope, name) in self._reached:
            return
        value = scope.resolve(name.split(".", 1))[0]
        parts: Iterable[Value] = value.parts()
        if self._indexed and isinstance(value.data, (list, dict)) and len(value.data) >= MANY:
            index, place = self._indexed
            parts = index.parts(value, place)
        if any(map(self._matches, parts)):
            self.reach(scope, name)

    def reach(self, scope: Scope, name: str) -> None:
        if (scope, name) not in self._reached:
            self._reached.add((scope, name))
            self._waiting.append((scope, name))

    def finish(self) -> list[Consumer]:
        while self._waiting:
            scope, name = self._waiting.pop()
            for holder in scope.module.holders(name):
                if holder.kind == "locals":
                    for local in scope.module.locals_holding(holder, name):
                        self.offer(scope, f"local.{local}")
                else:
                    self._visit(scope, holder, name)
        return list(self._found.values())

    def _uses(self, value: Value) -> bool:
        return any(map(self._matches, value.parts()))

    def _visit(self, scope: Scope, holder: Declaration, name: str | None) -> None:
        if holder.kind != "module":
            if (scope, holder) in self._visited:
                return
            self._visited.add((scope, holder))
        instances = scope.instances_or_dormant(holder)
        likely: Iterable[Instance] = instances
        if self._indexed and len(instances) >= MANY:
            index, place = self._indexed
            likely = index.instances(instances, name, place)
        for instance in likely:
            self.examine(instance, name)

    def examine(self, instance: Instance, name: str | None) -> None:
        if instance.modelled and instance.dormant:
            return
        holder = instance.declaration
        self._repetition(instance)
        if holder.kind == "module":
            self._call(instance, name)
        elif holder.kind == "output":
            self._output(instance)
        elif holder.kind == "variable":
            self._nested(instance)
        elif self._body(instance) and (self._through_resources or holder.kind != "resource"):
            self.reach(instance.scope, name_of(holder))

    def _repetition(self, instance: Instance) -> None:
        for name in _REPETITIONS:
            if site := instance.expression(name):
                value = instance.scope.repetition(instance.declaration)
                assert value is not None
                self._consider(instance, name, site, _keys_of(value), Role.REPETITION)

    def _call(self, call: Instance, name: str | None) -> None:
        if self._absent and self._absent[0] == call.site and (child := call.scope.child(call)):
            self.offer(child, f"var.{self._absent[1]}")
        through_each = "each" in call.names and self._uses(call.names["each"])
        for argument in call.attribute_names():
            site = call.expression(argument)
            if site is None or argument in _NOT_VALUES or argument in _REPETITIONS:
                continue
            mentioned = name is None or name in names_in(site.text) or (through_each and "each" in site.text)
            if not mentioned or not self._uses(call[argument]):
                continue
            child = call.scope.child(call)
            if child and child.module.declaration("variable", argument):
                self.offer(child, f"var.{argument}")
            else:
                self._consider(call, argument, site, call[argument], Role.INPUT)

    def _output(self, output: Instance) -> None:
        self._nested(output)
        site, call = output.expression("value"), output.scope.call
        if site and call is None:
            self._consider(output, "value", site, output["value"], Role.OUTPUT)
        elif call and self._uses(output["value"]):
            self.reach(call.scope, name_of(call.declaration))

    def _body(self, body: Body) -> bool:
        used = self._nested(body)
        if self._absent and self._absent[0] == body.site:
            used |= self._consider(body, self._absent[1], body.site, body[self._absent[1]], Role.ARGUMENT)
        for name in body.attribute_names():
            site = body.expression(name)
            if site and name not in _NOT_VALUES and not (body.parent is None and name in _REPETITIONS):
                role = Role.CONDITION if name == "condition" and body.parent else Role.ARGUMENT
                used |= self._consider(body, name, site, body[name], role)
        return used

    def _nested(self, body: Body) -> bool:
        used = False
        for wanted in body.block_types():
            for site in body.block_sites(wanted):
                if site.node.type == "dynamic" and (for_each := Layers([site]).expression("for_each")):
                    keys = _keys_of(body.evaluate(for_each))
                    used |= self._consider(body, wanted, for_each, keys, Role.REPETITION)
            for nested in body.nested(wanted, dormant=True):
                used |= self._body(nested)
        return used

    def _consider(self, body: Body, name: str, site: Written, value: Value, role: Role) -> bool:
        if not self._uses(value):
            return False
        consumer = Consumer(body, name, site, value, role)
        self._found.setdefault((body.instance, consumer.path, site), consumer)
        return True


def _keys_of(collection: Value) -> Value:
    return (
        collection if collection.is_set or not isinstance(collection.data, (list, dict)) else collection.shape
    )
