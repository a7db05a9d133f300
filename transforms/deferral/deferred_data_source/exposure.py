"""Finds the arguments that a `depends_on` can make unknown, and that then replace their resource."""

from collections import Counter, deque
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from codemod import (
    Consumer,
    Declaration,
    Instance,
    Module,
    Role,
    Unknown,
    Value,
    Workspace,
    format_path,
    syntax,
)
from codemod.rules import Scope, consumers_of_result, reads_within

# The var-files of a root seldom change what feeds what, and some roots have hundreds.
MOST_CONFIGS = 6


class Exposure(NamedTuple):
    # The module call or data source that has the `depends_on`.
    waiting: Instance
    data: Instance
    consumer: Consumer


def waiting_instances(workspace: Workspace) -> dict[Declaration, list[Instance]]:
    """The blocks that wait, with their instances in the first configurations of each root."""
    found: dict[Declaration, list[Instance]] = {}
    blocks = {module: waits for module in workspace.seen_modules() if (waits := _may_wait(module))}
    on_the_way = list(blocks)
    for module in on_the_way:
        on_the_way += set(workspace.calls.probable_callers(module)).difference(on_the_way)
    leading = set(on_the_way)
    holds_data = cache(lambda module: any(_has(inner, "data") for inner in workspace.calls.tree(module)))
    awaits = cache(awaited)
    scopes = deque(_roots(workspace, leading))
    while scopes:
        scope = scopes.popleft()
        for block in blocks.get(scope.module, ()):
            callees = workspace.calls.callees(block) if block.kind == "module" else ()
            reads = block.kind == "data" or any(callee and holds_data(callee) for callee, _ in callees)
            if reads and awaits(block) and (instances := scope.instances(block)):
                found.setdefault(block, []).extend(instances)
        for callee, calls in workspace.calls.made_by(scope.module).items():
            if callee in leading:
                scopes += (child for call in calls for child in scope.children(call))
    return found


def _roots(workspace: Workspace, modules: set[Module]) -> Iterator[Scope]:
    taken: Counter[Module] = Counter()
    for config in workspace.project.configs:
        if (
            config.selected
            and (root := workspace.root_module(config)) in modules
            and taken[root] < MOST_CONFIGS
        ):
            taken[root] += 1
            yield workspace.root_scope(config)


def _may_wait(module: Module) -> list[Declaration]:
    if not module.mentions("depends_on"):
        return []
    kinds = (kind for kind in ("data", "module") if _has(module, kind, "depends_on"))
    return [block for kind in kinds for block in module.declarations(kind) if "depends_on" in block.text]


def _has(module: Module, kind: str, word: str = "") -> bool:
    """Without parsing."""
    return any(
        entry.type == kind and document.text.find(word, entry.start, entry.end) >= 0
        for document in module.documents
        if kind in document.text and word in document.text
        for entry in _outline(document)
    )


def _outline(document: syntax.Document) -> tuple[syntax.Entry, ...]:
    try:
        return document.outline
    except syntax.ParseError:
        return ()


def awaited(block: Declaration) -> list[str]:
    """The items of `depends_on` that can have a change pending. A data source never has."""
    site = block.expression("depends_on")
    if site is None or not isinstance(site.node, syntax.Tuple):
        return []
    addresses = (syntax.static_path(item) or () for item in site.node.items)
    return [format_path(each) for each in addresses if each and each[0] not in ("data", "var", "local")]


def exposures(waiting: Instance) -> Iterator[Exposure]:
    knowledge = waiting.scope.workspace.knowledge
    for data in reads_within(waiting):
        # A count that the files do not settle mostly asks whether the value was passed in.
        if not data.is_data or (not data.certain and (data.has("count") or data.declaration.enabled)):
            continue
        for consumer in consumers_of_result(data):
            target = consumer.instance
            if (
                consumer.role is Role.ARGUMENT
                and target.declaration.kind == "resource"
                # Others, such as null_resource, are replaced by design.
                and target.type.startswith("azurerm_")
                and not consumer.body.disabled
                and knowledge.replaces(target.type, consumer.path, target.provider)
                and not target.ignores(consumer.path)
                and _needs(consumer.value, data)
            ):
                yield Exposure(waiting, data, consumer)


def _needs(value: Value, data: Instance) -> bool:
    """Whether the result goes into the value whichever way its open choices fall."""
    seen = {id(value)}
    waiting = [value]
    while waiting:
        part = waiting.pop()
        if isinstance(part.data, Unknown) and part.data.instance is data:
            return True
        options = list(part.options())
        if options != [part]:
            if all(_needs(option, data) for option in options):
                return True
            continue
        held = part.elements() if part is value else ()
        fresh = [inner for inner in (*part.inputs, *held) if id(inner) not in seen and not part.string]
        seen.update(map(id, fresh))
        waiting += fresh
    return False
