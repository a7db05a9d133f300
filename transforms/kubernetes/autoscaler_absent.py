"""Makes a profile absent while nothing is on, as it is in Azure on a cluster that never had one."""

import re

from codemod import (
    Body,
    Consumer,
    Context,
    Edit,
    Instance,
    Place,
    Refusal,
    Replace,
    SetAttribute,
    Site,
    Value,
    WrapDynamic,
    in_model,
    syntax,
    walk,
)
from transforms.kubernetes.autoscaler_switches import KEDA, PROFILE, VPA, for_each, new_variable
from transforms.kubernetes.clusters import CLUSTER
from transforms.kubernetes.null_safety import require_null_safe, require_same_outcome

# By an index, or by `one(...)`, `element(..., 0)` and the like.
_READS_THE_BLOCK = rf"\.{PROFILE}(?:\[0\]|\.0|\s*(?:,\s*0\s*)?\)\s*[.\[])"


def arguments(profile: Body) -> dict[str, Site[syntax.Expression]]:
    return {name: site for name in (KEDA, VPA) if (site := profile.expression(name))}


def require_unread(context: Context) -> None:
    modules = context.workspace.mentioning(f".{PROFILE}")
    if any(re.search(_READS_THE_BLOCK, document.text) for module in modules for document in module.documents):
        raise Refusal(f"the code reads {PROFILE}[0], which fails where there is no block")


def wrap(context: Context, profile: Body) -> list[Edit]:
    """Wrap a static block, lifting its literals into variables."""
    require_unread(context)
    edits: list[Edit] = []
    switches = []
    for name, site in arguments(profile).items():
        if profile[name].is_sensitive:
            raise Refusal(f"{name} is sensitive, which would make the whole block so")
        if isinstance(site.node, syntax.Literal) or profile[name].literal == site:
            variable, declare = new_variable(context, profile.instance, name, None)
            edits += [Replace(site, f"var.{variable}"), *declare]
            switches.append(f"var.{variable}")
        elif "\n" in site.text:
            raise Refusal(f"{name} spans several lines")
        else:
            switches.append(site.text)
    if not switches:
        variable, declare = new_variable(context, profile.instance, KEDA, None)
        edits += [SetAttribute(profile.site, KEDA, f"var.{variable}"), *declare]
        switches.append(f"var.{variable}")
    return [WrapDynamic(profile.site, for_each(switches)), *edits]


def false_elsewhere(profile: Body) -> list[Value]:
    """The arguments that are false, but not by a literal in the block itself."""
    values = ((profile[name], site) for name, site in arguments(profile).items())
    return [value for value, site in values if value.boolean is False and value.literal != site]


def is_default(context: Context, value: Value) -> bool:
    holder = value.literal and context.workspace.flow.holder(value.literal)
    return bool(holder and holder.kind == "variable")


def to_null(context: Context, value: Value, only: list[Instance] | None) -> Edit:
    """Make a false value null where it is defined. A value that is no default must serve `only` these."""
    literal = value.literal
    if literal is None or in_model(literal):
        raise Refusal("it is computed, or set inside a registry module")
    place = Place(literal)
    consumers = context.definitions.consumers(place)
    profiles = [consumer for consumer in consumers if _is_profile(consumer)]
    harmless = {step.site for consumer in profiles for step in consumer.value.trail}
    for consumer in profiles:
        if consumer.body.generator and consumer.instance in (only or ()):
            switch = consumer.body.generator
            harmless.update(switch.at(node) for node in walk(switch.node) if isinstance(node, syntax.GetAttr))
    # On its way to another cluster it may pass through other variables, with other uses.
    for reached in (value, *(found.value for found in profiles if found.value.literal == literal)):
        require_null_safe(context.workspace, reached, harmless)
    edit = place.set("null")
    require_same_outcome(context, edit, consumers)
    if not is_default(context, value):
        context.definitions.vet(
            place,
            [edit],
            lambda consumer: not _is_profile(consumer) or consumer.instance in (only or ()),
            live_in=only[0] if only else None,
        )
    return edit


def _is_profile(consumer: Consumer) -> bool:
    return consumer.instance.type == CLUSTER and consumer.path[0] == PROFILE
