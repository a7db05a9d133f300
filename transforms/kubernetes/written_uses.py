"""The references to a value, by the text.

Evaluation misses some that an edit can break: a local or an output that nothing reads, which Terraform
computes all the same, and the arm of a conditional that no run takes today.
"""

from collections.abc import Iterator
from functools import lru_cache

from codemod import (
    AttributePath,
    Module,
    Site,
    Step,
    Value,
    Workspace,
    in_model,
    record,
    syntax,
    walk,
)


@record
class Hop:
    """A reference, such as `var.cluster.keda`, through which a value comes."""

    step: Step
    module: Module
    path: AttributePath


@record
class WrittenUse:
    site: Site[syntax.Expression]
    # The expression that it is an operand or an argument of.
    parent: syntax.Node | None

    def __str__(self) -> str:
        return f"the use of {self.site.text} at {self.site.path.name}:{self.site.line}"


def hops(workspace: Workspace, value: Value) -> Iterator[Hop]:
    for step in value.trail:
        site = step.site
        if site is None or step.silent or in_model(site):
            continue
        if holder := workspace.flow.holder(site):
            yield Hop(step, holder.module, _path(site.node))


def written_uses(hop: Hop) -> tuple[WrittenUse, ...]:
    """The references in its module to the same value, to a part of it, or to something that holds it."""
    return _uses(hop.module, hop.path)


@lru_cache(maxsize=32)
def _uses(module: Module, path: AttributePath) -> tuple[WrittenUse, ...]:
    """Every run, and every call that passes the value on, asks the same."""
    return tuple(_search(module, path))


def _search(module: Module, path: AttributePath) -> Iterator[WrittenUse]:
    if len(path) < 2:
        return
    for holder in module.holders(f"{path[0]}.{path[1]}"):
        for block in holder.sites:
            parents = {child: node for node in walk(block.node) for child in node.children}
            for node, parent in parents.items():
                is_inner = isinstance(parent, syntax.GetAttr | syntax.Index) and parent.target is node
                if isinstance(node, syntax.GetAttr | syntax.Index) and not is_inner:
                    found = _path(node)
                    shared = min(len(found), len(path))
                    if shared > 1 and found[:shared] == path[:shared]:
                        yield WrittenUse(block.at(node), parent)


def _path(node: syntax.Node) -> AttributePath:
    """The leading steps of a reference that are written out."""
    steps: list[str | int] = []
    while isinstance(node, syntax.GetAttr | syntax.Index):
        if isinstance(node, syntax.GetAttr):
            steps.append(node.name)
        elif isinstance(node.key, syntax.Template) and node.key.literal is not None:
            steps.append(node.key.literal)
        else:
            steps.clear()
        node = node.target
    return (node.name, *reversed(steps)) if isinstance(node, syntax.Variable) else ()
