"""Turns `"1.25.6"` into `"1.25"` wherever it is defined, for a cluster and its pools together."""

from collections.abc import Callable, Container
from functools import cache

from codemod import Consumer, Context, Edit, Instance, Refusal, Role, Site, Value, quote, syntax
from codemod.rules import Place, is_foreign
from transforms.azure.azapi_forms import BODY, is_azapi, require_only, same_block
from transforms.kubernetes.clusters import CLUSTER, NODE_POOL
from transforms.kubernetes.kubernetes_version_pin.pins import (
    Pinned,
    VersionPin,
    alias,
    channel_of,
    is_written_out,
    version_parts,
)

_VERSION_ARGUMENTS = ("kubernetes_version", "orchestrator_version")
# Raises Refusal.
_Shortener = Callable[[Value], Edit]


def shorten(
    context: Context, clusters: list[Pinned], spared: Container[VersionPin]
) -> dict[Pinned, list[Edit] | Refusal]:
    """A definition may change only if every cluster that uses it can, so one refusal may bring others.

    A `spared` pin changes only if it shares its definition with another.
    """
    outcomes: dict[Pinned, list[Edit] | Refusal] = {}
    remaining = clusters
    while True:
        shortened = _shortener(context, [pin for pinned in remaining for pin in pinned.all_pins])
        for pinned in remaining:
            try:
                outcomes[pinned] = _edits(context, pinned, shortened, spared)
            except Refusal as refusal:
                outcomes[pinned] = refusal
        able = [pinned for pinned in remaining if not isinstance(outcomes[pinned], Refusal)]
        if len(able) == len(remaining):
            return outcomes
        remaining = able


def _shortener(context: Context, pins: list[VersionPin]) -> _Shortener:
    served = {(pin.instance, pin.path) for pin in pins}
    bodies: dict[Instance, list[VersionPin]] = {}
    for pin in pins:
        if is_azapi(pin.instance):
            bodies.setdefault(pin.instance, []).append(pin)

    def serves(consumer: Consumer) -> bool:
        if consumer.path == (BODY,) and consumer.instance in bodies:
            return True
        if consumer.role is Role.OUTPUT:
            return _is_passed_on(consumer.value)
        is_version = consumer.name in _VERSION_ARGUMENTS and consumer.instance.type in (CLUSTER, NODE_POOL)
        if is_version and (consumer.body.disabled or _is_left_out(consumer.value)):
            return True
        return (consumer.instance, consumer.path) in served and is_written_out(consumer.value)

    # Many clusters may share a definition, which is vetted once.
    @cache
    def replaced(literal: Site[syntax.Expression] | None, version: str) -> Edit:
        assert literal is not None
        place = Place(literal)
        edit = place.set(quote(version))
        context.definitions.vet(place, [edit], serves)
        return confined(edit)

    def confined(edit: Edit) -> Edit:
        for instance, _ in context.definitions.served_by([edit]):
            if instance in bodies:
                paths = (pin.path for pin in bodies[instance] if is_written_out(pin.value))
                require_only(instance, context.definitions.tried((edit,)), paths)
        return edit

    def shortened(version: Value) -> Edit:
        if is_foreign(version.literal):
            return confined(context.definitions.set(version, alias(version), serves))
        return replaced(version.literal, alias(version))

    return shortened


def _edits(
    context: Context, pinned: Pinned, shortened: _Shortener, spared: Container[VersionPin]
) -> list[Edit]:
    edits: list[Edit] = []
    # Files are written last edit first, and a pool must not get ahead of its cluster even in between.
    for pin in reversed(pinned.pins):
        if pin in spared:
            continue
        if pin.name == "kubernetes_version" and edits and not all(map(_ends_as_alias, pin.value.options())):
            raise Refusal("the cluster's own version is computed, and a pool must not get ahead of it")
        edits += [shortened(version) for version in pin.patch_versions]
        edits += _shadowed(context, pinned, pin, shortened) if pin.patch_versions else ()
    return edits


def _is_left_out(version: Value) -> bool:
    """As by `var.pinned ? var.version : null`, where no version has a say in that."""
    return version.is_null and not _takes_a_version(version)


def _ends_as_alias(version: Value) -> bool:
    parts = version_parts(version.data)
    return len(parts) == 2 or (len(parts) == 3 and version.literal is not None)


def _shadowed(context: Context, pinned: Pinned, pin: VersionPin, shortened: _Shortener) -> list[Edit]:
    """The version that an environment's var-file overrides, and that a new environment would inherit."""
    config, literal = pinned.cluster.scope.config, pin.value.literal
    if not config.label or literal is None or literal.path != next(reversed(config.var_files), None):
        return []
    cluster = context.workspace.counterpart(pinned.cluster, config.without(literal.path))
    instance = context.workspace.counterpart(pin.instance, config.without(literal.path))
    if cluster is None or instance is None or channel_of(cluster).string != "patch":
        return []
    inherited = VersionPin(same_block(pin.body, instance), pin.name)
    try:
        return [shortened(version) for version in inherited.patch_versions]
    except Refusal:
        return []


def _is_passed_on(output: Value) -> bool:
    """Whether an output only reports the version, and takes nothing from its parts."""
    if isinstance(output.data, list | dict):
        return all(_is_passed_on(element) for element in output.elements())
    return output.literal is not None or not _takes_a_version(output)


def _takes_a_version(value: Value) -> bool:
    return any(version_parts(part.data) for part in value.parts(elements=False))
