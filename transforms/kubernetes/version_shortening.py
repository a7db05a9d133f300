"""Turns `"1.25.6"` into `"1.25"` wherever it is defined, for a cluster and its pools together."""

from collections.abc import Container

from codemod import Consumer, Context, Edit, Place, Refusal, Role, Serves, Value, in_model, quote
from transforms.kubernetes.clusters import CLUSTER, NODE_POOL
from transforms.kubernetes.version_pins import Pin, Pinned, channel_of, version_parts

_VERSION_ARGUMENTS = ("kubernetes_version", "orchestrator_version")


def shorten(context: Context, clusters: list[Pinned]) -> dict[Pinned, list[Edit] | Refusal]:
    """A definition may change only if every cluster that uses it can, so one refusal may bring others."""
    outcomes: dict[Pinned, list[Edit] | Refusal] = {}
    remaining = clusters
    while True:
        served = {(pin.instance, pin.path) for pinned in remaining for pin in pinned.all_pins}
        for pinned in remaining:
            try:
                outcomes[pinned] = _edits(context, pinned, served)
            except Refusal as refusal:
                outcomes[pinned] = refusal
        able = [pinned for pinned in remaining if not isinstance(outcomes[pinned], Refusal)]
        if len(able) == len(remaining):
            return outcomes
        remaining = able


def _edits(context: Context, pinned: Pinned, served: Container[object]) -> list[Edit]:
    def serves(consumer: Consumer) -> bool:
        if consumer.role is Role.OUTPUT:
            return _is_passed_on(consumer.value)
        is_version = consumer.name in _VERSION_ARGUMENTS and consumer.instance.type in (CLUSTER, NODE_POOL)
        if is_version and consumer.body.dormant:
            return True
        return (consumer.instance, consumer.path) in served and consumer.value.literal is not None

    edits = []
    has_patch_pin = any(pin.minor for pin in pinned.pins)
    for pin in pinned.pins:
        literal, minor = pin.value.literal, pin.minor
        if literal and minor and not in_model(literal):
            place = Place(literal)
            edits.append(place.set(quote(minor)))
            context.definitions.vet(place, edits[-1], serves)
            edits += _shadowed(context, pinned, pin, serves)
        elif pin.body is pinned.cluster and len(version_parts(pin.value.data)) != 2 and has_patch_pin:
            raise Refusal("the cluster's own version is computed, and a pool must not get ahead of it")
    return edits


def _shadowed(context: Context, pinned: Pinned, pin: Pin, serves: Serves) -> list[Edit]:
    """The version that an environment's var-file overrides, and that a new environment would inherit."""
    run, literal = pinned.cluster.scope.run, pin.value.literal
    if not run.label or literal is None or literal.path != next(reversed(run.var_files), None):
        return []
    cluster = context.workspace.counterpart(pinned.cluster, run.without(literal.path))
    instance = context.workspace.counterpart(pin.instance, run.without(literal.path))
    if cluster is None or instance is None or channel_of(cluster).string != "patch":
        return []
    inherited = Pin(instance.locate(pin.path)[0], pin.name)
    if inherited.minor is None or inherited.value.literal is None:
        return []
    place = Place(inherited.value.literal)
    edit = place.set(quote(inherited.minor))
    try:
        context.definitions.vet(place, edit, serves)
    except Refusal:
        return []
    return [edit]


def _is_passed_on(output: Value) -> bool:
    """Whether an output only reports the version, and takes nothing from its parts."""
    if isinstance(output.data, list | dict):
        return all(_is_passed_on(element) for element in output.elements())
    takes_a_version = any(version_parts(part.data) for part in output.parts(elements=False))
    return output.literal is not None or not takes_a_version
