import re
from collections.abc import Iterator
from functools import partial

from codemod import (
    AttributePath,
    Context,
    Documentation,
    Harm,
    IgnoreRule,
    Instance,
    Key,
    Row,
    Site,
    Value,
    conditions,
    syntax,
)

CALL = "timestamp"
CLOCKS = ("timestamp()", "plantimestamp()")
KEPT = "The fix ignores {paths}, so the value in Azure stays as it is."
START_DATE = ("time_period", 0, "start_date")
_CREATED = r"(?i)creat|provisioned|first"
_CHANGED = r"(?i)last|latest|updat|modif|chang|(?<![a-z])re[-_]?(?:creat|provision)"


def _is_a_clock(value: Value) -> bool:
    return any(step.label in CLOCKS for step in value.trail)


def _reached_by_the_clock(context: Context) -> Iterator[Instance]:
    """Calls are few and resources many, so follow the calls."""
    modules = context.workspace.mentioning(CALL)
    blocks = (block for module in modules for block in module.declarations() if CALL in block.text)
    for site in (site for block in blocks for site in block.sites):
        for node in _nodes_with_a_call(site):
            if isinstance(node, syntax.Call) and f"{node.name}()" in CLOCKS:
                consumers = context.workspace.flow.first_consumers(site.at(node), _is_a_clock)
                yield from (
                    each.instance for each in consumers if each.path == ("tags",) and not each.body.disabled
                )


def _nodes_with_a_call(block: Site[syntax.Block]) -> Iterator[syntax.Node]:
    """As `walk`, but the rest of the block stays unparsed."""
    waiting: list[syntax.Node] = [block.node]
    while waiting:
        node = waiting.pop()
        if block.document.text.find(CALL, node.start, node.end) >= 0:
            yield node
            waiting += reversed(node.body.items if isinstance(node, syntax.Block) else node.children)


def _reads_the_clock(value: Value) -> bool:
    """What comes by way of another resource is steady once that resource is fixed."""
    seen: dict[int, Value] = {}
    waiting = [] if value.known else [value]
    while waiting:
        part = waiting.pop()
        if id(part) in seen or any(step.instance for step in part.trail):
            continue
        seen[id(part)] = part
        if _is_a_clock(part):
            return True
        waiting += [*part.inputs, *(part.data if isinstance(part.data, list) else ())]
    return False


def _stamped_tags(instance: Instance, *, created: bool) -> Iterator[AttributePath]:
    for key in instance["tags"].entries:
        path = ("tags", Key(key))
        means_created = bool(re.search(_CREATED, key)) and not re.search(_CHANGED, key)
        if means_created == created and _reads_the_clock(instance.at(path)):
            yield path


class VolatileTimestamps(IgnoreRule):
    name = "volatile-timestamps"
    harm = Harm.REPLACES
    keywords = (CALL,)
    why_ignored = "The clock would give a new value in every plan."
    doc = Documentation(
        summary="timestamp() in a tag or a budget's start date changes in every plan.",
        cause=(
            "The function gives a new value in each apply, so the resource is updated forever. A budget's "
            "start date forces a replacement."
        ),
        edit=(
            "Ignores each tag that depends on `timestamp()`, also through locals, `merge` and module "
            "calls, and a budget's `start_date`. Safe for a budget, and for a tag whose name says "
            '"created". Any other tag may be meant to record the last deployment, so the fix is unsafe.'
        ),
        effect="The value stays as it was when the resource was made.",
        example="   tags = { CreatedOn = timestamp() }\n+\n+  lifecycle {\n"
        '+    ignore_changes = [tags["CreatedOn"]]\n+  }',
        link="https://github.com/Azure/Azure-Landing-Zones/issues/2809",
    )
    rows = (
        Row(
            subject="created",
            types=["azurerm_*"],
            among=_reached_by_the_clock,
            ignore=partial(_stamped_tags, created=True),
            problem="timestamp() feeds {paths}, so every plan updates the resource.",
            effect=KEPT,
        ),
        Row(
            subject="deployed",
            types=["azurerm_*"],
            among=_reached_by_the_clock,
            ignore=partial(_stamped_tags, created=False),
            problem="timestamp() feeds {paths}, so every plan updates the resource.",
            effect=KEPT,
            doubt="the tag may be meant to record each deployment",
        ),
        Row(
            subject="budget",
            types=["azurerm_consumption_budget_*"],
            when=[
                conditions.satisfies(
                    lambda budget: _reads_the_clock(budget.at(START_DATE)),
                    "its start date does not depend on timestamp()",
                )
            ],
            ignore=["time_period[0].start_date"],
            problem="timestamp() feeds the start date, so a plan can replace the budget.",
            effect="The fix ignores the start date, so the budget keeps the one that it has now.",
        ),
    )
