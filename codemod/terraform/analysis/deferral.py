"""What a resource's pending change sets off: deferred data sources, and `replace_triggered_by`.

A data source is read only during apply if it refers to the resource, or waits for it through `depends_on`,
its own or a module's. To wait for a module, a local or a variable is to wait for all that went into it,
and a module's `depends_on` always reaches that far.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from codemod.syntax import Attribute, Tuple
from codemod.terraform.analysis.consumers import Consumer
from codemod.terraform.config.declarations import Declaration, name_of
from codemod.terraform.config.modules import Module
from codemod.terraform.config.references import Reference, constant_step, names_in
from codemod.terraform.eval.instances import Instance
from codemod.terraform.eval.scopes import Scope
from codemod.terraform.eval.values import Unknown, Value

# An update in place leaves these alone.
_STABLE = ("id", "name")


class Deferral(NamedTuple):
    # A data source, the call of a module that cannot be read and may hold some, or a resource whose update
    # makes some of its own attributes unknown.
    instance: Instance
    # The block whose `depends_on` or reference is the cause.
    waiting: Instance


def deferred_by(changed: Instance) -> list[Deferral]:
    found: dict[Instance, Deferral] = {}
    reached = {(changed.scope, name_of(changed.declaration)): True}
    waiting = list(reached)
    while waiting:
        scope, name = waiting.pop()
        awaited = reached[scope, name]
        for holder in scope.module.holders(name):
            if _waits(holder, name, awaited, changed):
                for instance in scope.instances(holder):
                    found.update((data, Deferral(data, instance)) for data in reads_within(instance))
        for place, passes_on in _downstream(scope, name, contained=scope.contains(changed)):
            if place not in reached:
                reached[place] = passes_on
                waiting.append(place)
    return list(found.values())


def _waits(holder: Declaration, name: str, awaited: bool, changed: Instance) -> bool:
    if holder.kind not in ("data", "module"):
        return False
    if (awaited or holder.kind == "module") and name in depends_on(holder):
        return True
    if holder.kind != "data":
        return False
    direct = holder.module is changed.declaration.module and name == name_of(changed.declaration)
    # With conditions of its own, a data source waits for all that it depends on, however indirectly.
    lifecycles = holder.block_sites("lifecycle")
    return direct or any(site.node.body.blocks() for site in lifecycles)


def depends_on(block: Declaration) -> set[str]:
    site = block.expression("depends_on") if "depends_on" in block.text else None
    if site is None or not isinstance(site.node, Tuple):
        return set()
    return {name for item in site.node.items for name in names_in(item)}


def _downstream(scope: Scope, name: str, *, contained: bool) -> Iterator[tuple[tuple[Scope, str], bool]]:
    """The names that depend on this one, each with whether a `depends_on` on it waits for the change."""
    if scope.call and contained:
        yield (scope.call.scope, name_of(scope.call.declaration)), True
    for holder in scope.module.holders(name):
        if holder.kind == "locals":
            for local in scope.module.locals_holding(holder, name):
                yield (scope, f"local.{local}"), True
        elif holder.kind in ("resource", "data"):
            yield (scope, name_of(holder)), False
        elif holder.kind == "module":
            yield (scope, name_of(holder)), True
            callees = scope.workspace.calls.callees(holder)
            may_wait = any(callee and _may_hold_a_wait(callee) for callee, _ in callees)
            for child in scope.children(holder) if may_wait else ():
                yield from _inside(child, holder, name)
        elif holder.kind == "provider":
            yield from _served_by(scope, holder)


def _may_hold_a_wait(module: Module) -> bool:
    return (
        module.mentions("depends_on") or module.mentions("condition") or bool(module.declarations("module"))
    )


def _inside(child: Scope, call: Declaration, name: str) -> Iterator[tuple[tuple[Scope, str], bool]]:
    module = child.module
    using = [argument for argument, site in call.arguments() if call.module.refers_to(site, (name,))]
    if (
        "count" in using
        or "for_each" in using
        or (call.enabled and call.module.refers_to(call.enabled, (name,)))
    ):
        for kind in ("variable", "module", "resource"):
            yield from (((child, name_of(block)), kind != "resource") for block in module.declarations(kind))
    else:
        yield from (((child, f"var.{argument}"), True) for argument in using)


def _served_by(scope: Scope, provider: Declaration) -> Iterator[tuple[tuple[Scope, str], bool]]:
    """What uses a provider depends on all that configures it."""
    prefix, calls = f"{provider.name}_", scope.workspace.calls
    for resource in scope.module.declarations("resource"):
        if resource.type.startswith(prefix):
            yield (scope, name_of(resource)), False
    for call in scope.module.declarations("module"):
        callee, _ = calls.callee(call)
        if callee is None or any(module.mentions(prefix) for module in calls.tree(callee)):
            yield (scope, name_of(call)), True


def reads_within(instance: Instance) -> Iterator[Instance]:
    """The data sources that wait when this block does, and the modules that cannot be read."""
    child = instance.scope.child(instance) if instance.declaration.kind == "module" else None
    if child is None:
        yield instance
        return
    for kind in ("data", "module"):
        for declaration in child.module.declarations(kind):
            for inner in child.instances(declaration):
                yield from reads_within(inner)


def consumers_of_result(data: Instance) -> list[Consumer]:
    """Where the attributes go that are unknown until a data source is read, or a resource is updated."""
    recomputed = data.scope.workspace.knowledge.recomputed.get(data.type, frozenset())

    def is_result(value: Value) -> bool:
        found = value.data
        if isinstance(found, Unknown) and found.instance is data:
            return data.is_data or not recomputed.isdisjoint(found.path[:1])
        return found is data

    return data.scope.workspace.flow.consumers_from(data, is_result)


def triggered_by(changed: Instance) -> list[Instance]:
    """Those whose `replace_triggered_by` names it, but for an attribute that an update leaves alone."""
    scope = changed.scope
    return [
        instance
        for holder, references in scope.module.references(changed.declaration.address).items()
        if any(map(_triggers, references))
        for instance in scope.instances(holder)
    ]


def _triggers(reference: Reference) -> bool:
    enclosing = [outer.node for outer in reference.ancestors()]
    is_listed = any(isinstance(node, Attribute) and node.name == "replace_triggered_by" for node in enclosing)
    return is_listed and not any(constant_step(node) in _STABLE for node in enclosing)
