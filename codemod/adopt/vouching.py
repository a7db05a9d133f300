"""A live string that may be a credential is adopted only where `--only` names its very key."""

from collections.abc import Sequence
from dataclasses import replace

from codemod.adopt.selection import Selector
from codemod.plan import AttributeChange, Plan, ResourceChange
from codemod.plan.unvetted import vouched_for


def with_named_keys(plan: Plan, selectors: Sequence[Selector]) -> Plan:
    """The plan, with the values that the selectors name made fit to be written."""
    if not any(selector.path for selector in selectors):
        return plan
    resources = (
        replace(each, changes=tuple(_vouched(each, change, selectors) for change in each.changes))
        for each in plan.resources
    )
    return replace(plan, resources=tuple(resources))


def _vouched(
    resource: ResourceChange, change: AttributeChange, selectors: Sequence[Selector]
) -> AttributeChange:
    path, live = change.path, change.live
    names = [step for step in path if isinstance(step, str)]
    for selector in selectors:
        is_whole = names == [step for step in selector.path if isinstance(step, str)]
        if not is_whole or not selector.matches(resource.address, path):
            continue
        indexes = [step for step in path if isinstance(step, int)]
        # Where blocks stand for keys, it takes the index to name one.
        if indexes and (isinstance(live, dict) or path[-1] == "value") and selector.path != path:
            continue
        if isinstance(live, dict) and isinstance(path[-1], int):
            return replace(change, live={name: vouched_for(item) for name, item in live.items()})
        return replace(change, live=vouched_for(live))
    return change
