from collections.abc import Iterator
from dataclasses import replace

from codemod import (
    AttributeChange,
    Context,
    Documentation,
    Edit,
    Finding,
    Harm,
    Instance,
    PlanValue,
    Refusal,
    Replace,
    Transform,
    left_out,
    serving,
)
from codemod.rules import (
    BlockEdits,
    DesiredValue,
    Fellows,
    Place,
    describe,
    list_edits,
    set_values,
    subject_of,
)
from transforms.comments import may_hold_a_comment
from transforms.network.endpoint_lists import ARGUMENT, BLOCK, endpoint_list, uses_blocks
from transforms.network.subnet_users import SUBNET

PROBLEM = "Azure returns the service endpoints in another order, and each plan swaps them."


class SubnetEndpointOrder(Transform):
    name = "subnet-endpoint-order"
    harm = Harm.NOISE
    keywords = ("service_endpoint",)
    needs_plan = True
    doc = Documentation(
        summary="The same service endpoints swap places in every plan.",
        cause="azurerm 2.x and 5.x hold a subnet's endpoints as an ordered list, and Azure keeps its own "
        "order.",
        edit="Puts the list, or the `service_endpoint` blocks, in the live order. Only with a plan, and "
        "only if it adds and removes no endpoint.",
        effect="Nothing to apply.",
        example='-  service_endpoints = ["Microsoft.Storage", "Microsoft.Sql"]\n'
        '+  service_endpoints = ["Microsoft.Sql", "Microsoft.Storage"]',
        link="https://github.com/hashicorp/terraform-provider-azurerm/issues/32951",
        versions="azurerm 2.x or earlier, and 5.x",
    )

    def check(self, context: Context) -> Iterator[Finding]:
        resources = list(context.resources(SUBNET))
        desired_values = [
            desired
            for each in resources
            for subnet in each.instances
            if (desired := _desired(context, subnet))
        ]
        fellows = Fellows(desired_values)
        for resource in resources:
            own = fellows.of(*resource.instances)
            if not own:
                context.skip(resource.block, "no plan shows its endpoints in another order")
                continue
            by_blocks = own[0].path == (BLOCK,)
            outcome = (
                _reorder_blocks(context, own, desired_values)
                if by_blocks
                else set_values(context, own, fellows)
            )
            fix = outcome.fix()
            fix = replace(fix, expected=True)
            yield from outcome.findings(resource.block, PROBLEM, fix, subject_of(resource))


def _configured(subnet: Instance) -> list[PlanValue]:
    if uses_blocks(subnet):
        return [block["service"].string if block.certain else None for block in subnet.nested(BLOCK)]
    # A set has no order that could be changed.
    return [] if subnet[ARGUMENT].is_set else list(subnet[ARGUMENT].strings or ())


def _desired(context: Context, subnet: Instance) -> DesiredValue | None:
    name = BLOCK if uses_blocks(subnet) else ARGUMENT
    planned = context.evidence.change(subnet)
    changes = [change for change in planned.changes if change.path[0] == name] if planned else []
    if not changes or subnet.ignores((name,)) or None in (configured := _configured(subnet)):
        return None
    live = _live_order(changes, configured)
    return DesiredValue(subnet, (name,), live, from_plan=True) if live and live != configured else None


def _names(endpoints: PlanValue) -> list[PlanValue]:
    items = endpoints if isinstance(endpoints, list) else []
    return [item.get("service") if isinstance(item, dict) else item for item in items]


def _live_order(changes: list[AttributeChange], configured: list[PlanValue]) -> list[PlanValue] | None:
    """Plan text hides the endpoints that stay in place, so those are taken from the code."""
    whole_list = len(changes[0].path) == 1
    if whole_list:
        live, planned = _names(changes[0].live), _names(changes[0].planned)
    else:
        swaps = [change for change in changes if change.path[-1] == "service"]
        live, planned = [change.live for change in swaps], [change.planned for change in swaps]
    places = [index for index, name in enumerate(configured) if name in planned]
    only_swaps = sorted(map(str, live)) == sorted(map(str, planned))
    if not only_swaps or [configured[index] for index in places] != planned:
        return None
    # In a list, a hidden endpoint between the shown ones may have shifted.
    if whole_list and places and places[-1] - places[0] >= len(places):
        return None
    moved = dict(zip(places, live, strict=True))
    return [moved.get(index, name) for index, name in enumerate(configured)]


def _reorder_blocks(
    context: Context, own: list[DesiredValue], desired_values: list[DesiredValue]
) -> BlockEdits:
    outcome = BlockEdits()
    for desired in own:
        alike = [other.instance for other in desired_values if other.data == desired.data]
        try:
            outcome.edits += _block_edits(context, desired, alike)
            outcome.done.append(desired)
        except Refusal as refusal:
            outcome.refused.append((desired, refusal))
    return outcome


def _block_edits(context: Context, desired: DesiredValue, alike: list[Instance]) -> list[Edit]:
    subnet, live = desired.instance, desired.data if isinstance(desired.data, list) else []
    if len(subnet.block_sites(BLOCK)) == 1 and (names := endpoint_list(subnet)):

        def build(place: Place) -> list[Edit]:
            edits = list_edits(place, names.value, live, ordered=True)
            if len(edits) != 1:
                raise Refusal("its list is not written out in one place")
            return edits

        serves = serving(alike, (BLOCK,), *((BLOCK, index, "service") for index in range(len(live))))
        return list(context.definitions.edit(names.value, live, serves, build, live_in=subnet))
    if others := left_out([each for each in alike if each.declaration is subnet.declaration]):
        raise Refusal(f"the block is also used for {describe(others[0])}, which may need another order")
    blocks = subnet.nested(BLOCK)
    sites = {block["service"].string: site for block in blocks if (site := block.expression("service"))}
    if any(block.generator or block.attribute_names() != ["service"] for block in blocks):
        raise Refusal("its blocks hold more than the name of a service")
    text = subnet.site.document.text[subnet.site.node.body.start : blocks[-1].site.node.end]
    if len(sites) != len(blocks) or may_hold_a_comment(text):
        raise Refusal("a comment might end up beside the wrong endpoint")
    moves = zip(sites.values(), (sites[str(name)] for name in live), strict=True)
    return [Replace(old, new.text) for old, new in moves if old != new]
