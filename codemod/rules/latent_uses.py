"""The uses of a value that reach no consumer today, and that a change of it would still harm.

One is an arm or a fallback that is never taken. The other is an expression whose result nothing reads,
such as an unused local, which Terraform computes all the same.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from codemod.syntax import (
    Call,
    Conditional,
    Expression,
    GetAttr,
    Index,
    Literal,
    Node,
    Site,
    Template,
    Variable,
)
from codemod.terraform import Consumer, Module, Role, Scope, Value, Workspace, place_of
from codemod.terraform.config.references import Reference

Affects = Callable[[Value], bool]

# These fail on a value of another length or form.
_FRAGILE = ("one", "regex", "regexall", "split", "substr", "zipmap")
_CATCHING = ("can", "try")
_FIRST_FALLBACK = {"coalesce": 1, "coalescelist": 1, "lookup": 2, "try": 1}


class LatentUse(NamedTuple):
    reference: Site[Expression]
    # What decides whether it counts: a condition, or the first choice of a `try` or the like.
    switch: Site[Expression] | None = None
    # It is an index, or goes into a function that is particular about it.
    is_fragile: bool = False

    def __str__(self) -> str:
        return f"the use of {self.reference.text} at {place_of(self.reference)}"


class LatentUses:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._written = cache(_written_uses)
        self._decided_by: dict[Site[Expression], list[Consumer]] = {}

    def find(self, consumers: Sequence[Consumer], affects: Affects) -> Iterator[tuple[LatentUse, Scope]]:
        """Those of a definition with these consumers, in the modules on the way to them."""
        for scope, names in _names_by_scope(consumers).items():
            for name in _with_aliases(scope, names, affects):
                for use in self._written(scope.module, name):
                    if _comes_from(scope.evaluate(use.reference), affects) and (
                        use.is_fragile or not _is_taken(use, consumers)
                    ):
                        yield use, scope

    def consumers(self, switch: Site[Expression], scope: Scope) -> list[Consumer]:
        """What would get the other choice: whatever the switch has a say in."""
        if switch not in self._decided_by:
            self._decided_by[switch] = self._workspace.flow.consumers(
                switch, lambda value: _is_written_in(value, switch)
            )
        found = (each for each in self._decided_by[switch] if each.role is not Role.CONDITION)
        return [each for each in found if scope.contains(each.instance)]


def _names_by_scope(consumers: Sequence[Consumer]) -> dict[Scope, list[str]]:
    """The variables and locals through which the consumers get the value. A model has no other uses."""
    found: dict[Scope, dict[str, None]] = {}
    for consumer in consumers:
        values = (consumer.value, *consumer.value.inputs)
        references = [_name(step.label) for value in values for step in value.trail]
        if names := dict.fromkeys(name for name in references if name.startswith(("var.", "local."))):
            for scope in _scopes_on_the_way(consumer.instance.owner.scope, references):
                found.setdefault(scope, {}).update(names)
    return {scope: list(names) for scope, names in found.items()}


def _scopes_on_the_way(scope: Scope, references: list[str]) -> Iterator[Scope]:
    """A scope, its callers, and the modules whose outputs those pass on."""
    yield scope
    for name in references:
        if name.startswith("module.") and (call := scope.module.declaration(*name.split("."))):
            yield from (child for child in scope.children(call) if not child.module.partial)
    if scope.call:
        yield from _scopes_on_the_way(scope.call.scope, references)


def _name(reference: str) -> str:
    return ".".join(reference.partition("[")[0].split(".")[:2])


def _with_aliases(scope: Scope, names: list[str], affects: Affects) -> Iterator[str]:
    module, seen = scope.module, set(names)
    for name in names:
        yield name
        blocks = (holder for holder in module.holders(name) if holder.kind == "locals")
        for local in (local for block in blocks for local in module.locals_holding(block, name)):
            if f"local.{local}" not in seen and _comes_from(scope.resolve(("local", local))[0], affects):
                seen.add(f"local.{local}")
                names.append(f"local.{local}")


def _comes_from(value: Value, affects: Affects) -> bool:
    """A collection that merely holds the value does not count, as most uses want other parts of it."""
    return any(map(affects, (value, *value.inputs)))


def _is_taken(use: LatentUse, consumers: Sequence[Consumer]) -> bool:
    return any(_is_written_in(part, use.reference) for each in consumers for part in each.value.parts())


def _is_written_in(value: Value, outer: Site[Expression]) -> bool:
    sites = (value.origin, *(step.site for step in value.trail))
    return any(site and outer.holds(site) for site in sites)


def _written_uses(module: Module, name: str) -> list[LatentUse]:
    """A variable's validations are left out: they are tried on the new value."""
    holders = module.references(name).items()
    found = (each for holder, references in holders if holder.kind != "variable" for each in references)
    return [use for use in map(_use, found) if use.switch or use.is_fragile]


def _use(reference: Reference) -> LatentUse:
    while reference.parent and _is_reference(reference.parent.node):
        reference = reference.parent
    assert isinstance(reference.node, Expression)
    switch, is_fragile, is_caught = None, False, False
    for outer, inner in pairwise(reversed([reference, *reference.ancestors()])):
        is_caught |= isinstance(outer.node, Call) and outer.node.name in _CATCHING
        is_fragile |= not is_caught and _is_particular_about(outer.node, inner.node)
        switch = switch or _switch_of(outer.node, inner.node)
    site = reference.site
    return LatentUse(site.at(reference.node), site.at(switch) if switch else None, is_fragile)


def _switch_of(node: Node, operand: Node) -> Expression | None:
    if isinstance(node, Conditional):
        return None if operand is node.condition else node.condition
    if isinstance(node, Call) and node.name in _FIRST_FALLBACK:
        return node.arguments[0] if operand in node.arguments[_FIRST_FALLBACK[node.name] :] else None
    return None


def _is_reference(node: Node) -> bool:
    while isinstance(node, GetAttr) or (isinstance(node, Index) and _is_constant(node.key)):
        node = node.target
    return isinstance(node, Variable)


def _is_constant(node: Node) -> bool:
    return isinstance(node, Literal) or (isinstance(node, Template) and node.literal is not None)


def _is_particular_about(node: Node, operand: Node) -> bool:
    if isinstance(node, Index):
        return operand is node.key
    return isinstance(node, Call) and node.name in _FRAGILE
