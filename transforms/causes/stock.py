"""Tells by its look whether a live value is one that Azure would choose, where plan text has no record."""

import re
from collections import Counter
from collections.abc import Iterator

from codemod import AttributePath, Context, PlanValue
from codemod.rules import Symptom
from transforms.causes.access import is_blank, snake
from transforms.causes.meaning import differences, last_name
from transforms.causes.memo import per_context

_STOCK = re.compile(
    r"(\w*default\w*|none|off|disabled|auto|automatic|not_?(specified|configured|set)|un(specified|known)"
    r"|(etc_)?utc|consumption|basic|free|pt?0[a-z]|_?1)"
)
_STOCK_NAME = re.compile(r"default|^consumption$")
_COSTS = re.compile(
    r"(^|_)(sku|tier|capacity|size|throughput|instance|replica|worker|node|shard|unit|v?core|cpu|memory|iops|"
    r"gb|mbps|quota|license|redundant|redundancy|replication|high_availability|bursting|reserved|reservation|"
    r"dedicated|premium|retention)s?(_|$)"
)
# How long or how often Azure does what it does anyway.
_PACE = re.compile(r"(^|_)(eviction|drain|grace|cooldown|polling|probe|batch|surge|unhealthy)(_|$)")


def looks_stock(symptom: Symptom) -> bool:
    return all(_is_stock(path, value) for path, value in _settings(symptom.path, symptom.change.live))


def may_cost(symptom: Symptom) -> bool:
    """Whether it sets a size, a tier or a number of instances, and not the least."""
    return any(
        _COSTS.search(last_name(path)) and not _is_stock(path, value) and value != "Standard"
        for path, value in _settings(symptom.path, symptom.change.live)
    )


def looks_bought(symptom: Symptom) -> bool:
    """A tier or a licence by name, or more than the provider asked for. Azure may choose a bare number."""
    live, planned = symptom.change.live, symptom.change.planned
    return may_cost(symptom) and (isinstance(live, str) or (bool(planned) and not isinstance(live, bool)))


def has_stock_name(block: PlanValue) -> bool:
    return isinstance(block, dict) and bool(_STOCK_NAME.search(str(block.get("name", "")).lower()))


def is_common(context: Context, symptom: Symptom) -> bool:
    """People seldom make the very same change to three resources."""
    change = symptom.change
    return _counts(context)[symptom.plan.name, symptom.type, change.path, repr(change.live)] > 2


@per_context
def _counts(context: Context) -> Counter[object]:
    return Counter(
        (plan.name, resource.address.type, change.path, repr(change.live))
        for plan in context.evidence.plans
        for resource in plan.resources
        for change in resource.changes
    )


def _settings(path: AttributePath, value: PlanValue) -> Iterator[tuple[AttributePath, PlanValue]]:
    if isinstance(value, dict):
        for each in differences(path, value, {}):
            yield from _settings(each.path, each.live)
    elif isinstance(value, list):
        for item in value:
            yield from _settings(path, item)
    elif not is_blank(value):
        yield path, value


def _is_stock(path: AttributePath, value: PlanValue) -> bool:
    is_pace = bool(_PACE.search(last_name(path))) and not isinstance(value, bool)
    return is_pace or bool(_STOCK.fullmatch(snake(str(value))))
