"""Finds the resources that another resource points to."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from codemod.rules.context import Context
from codemod.rules.rows.conditions import (
    Condition,
    Verdict,
    all_of,
    path_of,
    strength,
    switch_of,
    weakest,
)
from codemod.terraform import Instance, Step


class Link(NamedTuple):
    """A resource of this type points to the one that a row is about."""

    type: str
    # The argument that holds the other's id, or a function that finds the other.
    through: str | Callable[[Instance], Iterable[Instance]]
    # Asked of the resource that points.
    when: Sequence[Condition] = ()


def linked(context: Context, link: Link) -> dict[Instance, Verdict]:
    """The instances that are pointed to, in any run, and how firmly."""
    found: dict[Instance, Verdict] = {}
    for source in _sources(context, link.type):
        for target, pointer in _targets(source, link):
            verdict = weakest([pointer, _exists(source, target), all_of(*link.when)(context, source)])
            found[target] = max(found.get(target, verdict), verdict, key=strength)
    return found


def _sources(context: Context, type_: str) -> Iterator[Instance]:
    """With those that a library leaves off by default, as a caller may switch them on."""
    workspace = context.workspace
    yield from (source for resource in workspace.resources(type_) for source in resource.instances)
    for block in context.blocks(type_):
        for scope in workspace.library_scopes_of(block.module) if block.repetition else ():
            repetition = scope.repetition(block)
            if repetition is not None and repetition.is_open and not scope.instances(block):
                yield from scope.instances_or_disabled(block)


def _targets(source: Instance, link: Link) -> Iterator[tuple[Instance, Verdict]]:
    start = (Step(source.label, source.block.site),)
    if not isinstance(link.through, str):
        yield from ((target, Verdict(True, chain=start)) for target in link.through(source))
        return
    path = path_of(link.through)
    options = list(source.at(path).options())
    holder = switch_of(source.locate(path)[0])
    for option in options:
        target = option.target()
        if target is None or target.is_data:
            continue
        chain = option.chain(f"{source.label}.{link.through}", source.block.site)
        if len(options) > 1 or not holder.known:
            yield target, Verdict(None, f"{source.label} may point elsewhere", chain=chain)
        elif holder.is_open or (option.is_open and not _in_step(source, target)):
            reason = f"this module's callers decide what {source.label} points to"
            yield target, Verdict(True, reason, is_open=True, chain=chain)
        else:
            yield target, Verdict(True, chain=chain)


def _exists(source: Instance, target: Instance) -> Verdict:
    """Whether the source exists wherever its target does."""
    if source.disabled:
        return Verdict(None, f"{source.label} exists only if this module's callers switch it on")
    block: Instance | None = source
    while block is not None:
        repetition = block.scope.repetition(block.declaration)
        if repetition is not None and not _in_step(block, target):
            if not repetition.known:
                return Verdict(None, f"{block.label} may not exist")
            if repetition.is_open:
                return Verdict(
                    True, f"this module's callers decide whether {block.label} exists", is_open=True
                )
        block = None if block.scope.contains(target) else block.scope.call
    return Verdict(True)


def _in_step(source: Instance, target: Instance) -> bool:
    """Whether the two blocks are repeated alike, whatever the inputs."""
    own = _repetition(source)
    return (
        source.scope is target.scope
        and bool(own)
        and own in (_repetition(target), target.declaration.address)
    )


def _repetition(instance: Instance) -> str:
    site = instance.declaration.repetition
    return "".join(site.text.split()) if site else ""
