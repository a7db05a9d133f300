"""Keeps a fix that leaves a change to apply from causing a replacement.

While a resource has a change pending, the data sources that wait for it are read only during apply. What
they feed is unknown in the plan, and an unknown argument of the wrong kind replaces its resource.
"""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache

from codemod.rules.bypass import Bypass, attribute_read, bypass
from codemod.rules.finding import Fix, Safety
from codemod.rules.refusal import Refusal
from codemod.syntax import format_path
from codemod.terraform import (
    Consumer,
    Deferral,
    Instance,
    Role,
    Workspace,
    consumers_of_result,
    deferred_by,
    triggered_by,
)


@dataclass(frozen=True, slots=True)
class Hazard:
    deferral: Deferral
    # None where the deferred module cannot be read.
    consumer: Consumer | None

    def __str__(self) -> str:
        waiting, deferred = self.deferral.waiting, self.deferral.instance
        consumer = self.consumer
        if consumer is None:
            return (
                f"{waiting.address} waits for it, and {deferred.address} cannot be read: a data source in "
                "there would be deferred, which can replace what it feeds"
            )
        target = f"{format_path(consumer.path)} of {consumer.instance.address}"
        kind = consumer.instance.declaration.kind
        if consumer.role is Role.INPUT:
            outcome = "that module cannot be read, so something in it may be replaced"
        elif consumer.role is Role.REPETITION or kind != "resource":
            outcome = "the plan may fail"
        else:
            outcome = "that can replace it"
        return f"{deferred.address} is read only during apply, so {target} is unknown and {outcome}"


def guard(fix: Fix, workspace: Workspace) -> Fix:
    """Add the edits that remove a hazard. Where one remains, the fix is unsafe and says why."""
    bypasses: dict[object, Bypass] = {}
    remaining = _triggered(fix.pending)
    # The consumers of one lookup all ask for the same input.
    bypass_of = cache(_bypass)
    for hazard in _hazards(fix.pending, workspace):
        data = hazard.deferral.instance
        attribute = hazard.consumer and attribute_read(hazard.consumer, data)
        if attribute and (found := bypass_of(data, attribute)):
            bypasses.setdefault(found.edit, found)
        else:
            remaining.append(str(hazard))
    effect = fix.effect
    for found in bypasses.values():
        effect += (
            f" It also passes {found.edit.name} to {found.call.declaration.address}, whose depends_on would "
            "otherwise make it unknown while the change is pending, and so force a replacement."
        )
    if remaining:
        more = f" (and {len(remaining) - 1} more of the kind)" if len(remaining) > 1 else ""
        effect += f" While the change is pending, {remaining[0]}{more}. Read the plan before you apply."
    added = tuple(found.edit for found in bypasses.values())
    return replace(
        fix,
        edits=tuple(dict.fromkeys((*fix.edits, *added))) if added else fix.edits,
        groundwork=(*fix.groundwork, *added),
        effect=effect,
        safety=Safety.UNSAFE if remaining else fix.safety,
    )


def hazards(pending: Collection[Instance], workspace: Workspace) -> list[str]:
    """What may be replaced, or fail, while these instances have a change to apply."""
    return [*_triggered(pending), *map(str, _hazards(pending, workspace))] if pending else []


def _triggered(pending: Iterable[Instance]) -> list[str]:
    replaced = (instance for changed in pending for instance in triggered_by(changed))
    return [f"{instance.address} is replaced, as its replace_triggered_by asks" for instance in replaced]


def _hazards(pending: Iterable[Instance], workspace: Workspace) -> Iterator[Hazard]:
    changed = list(dict.fromkeys(pending))
    if not workspace.can_defer:
        return
    seen = set(changed)
    waiting = [deferral for instance in changed for deferral in deferred_by(instance)]
    # The list grows as it is walked: what an unknown value updates in place is pending in its turn.
    for deferral in waiting:
        if deferral.instance in seen:
            continue
        seen.add(deferral.instance)
        if not deferral.instance.is_data:
            yield Hazard(deferral, None)
            continue
        for consumer in consumers_of_result(deferral.instance):
            instance = consumer.instance
            if _is_hazard(consumer):
                yield Hazard(deferral, consumer)
            elif consumer.role is Role.ARGUMENT and not consumer.body.disabled and instance not in seen:
                if instance.is_data:
                    waiting.append(Deferral(instance, deferral.waiting))
                else:
                    seen.add(instance)
                    waiting += deferred_by(instance)


def _is_hazard(consumer: Consumer) -> bool:
    """Whether an unknown value here can make the plan fail, replace or destroy."""
    instance = consumer.instance
    if consumer.role in (Role.OUTPUT, Role.CONDITION):
        return False
    if (
        consumer.role is Role.REPETITION
        and consumer.body is instance
        and consumer.name in ("count", "for_each", "enabled")
    ):
        return not instance.scope.disabled
    if consumer.body.disabled or instance.is_data:
        return False
    if instance.declaration.kind != "resource":
        return instance.declaration.kind != "check"
    knowledge = instance.scope.workspace.knowledge
    return not instance.ignores(consumer.path) and knowledge.may_replace(instance.type, consumer.path)


def _bypass(data: Instance, attribute: str) -> Bypass | None:
    try:
        return bypass(data, attribute)
    except Refusal:
        return None
