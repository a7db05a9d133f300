"""Wraps a profile in a `dynamic` block, and moves its values between null (no block) and false (a block)."""

from collections.abc import Collection, Iterable

from codemod import (
    Context,
    Edit,
    Instance,
    Refusal,
    Replace,
    ResolvedBlock,
    SetAttribute,
    Site,
    Value,
    WrapDynamic,
    syntax,
)
from codemod.rules import Place, Serves, UseKind, is_foreign, place_of, readers
from transforms.kubernetes.workload_autoscaler_profile.switches import (
    KEDA,
    PROFILE,
    VPA,
    for_each,
    new_variable,
)


def arguments(profile: ResolvedBlock) -> dict[str, Site[syntax.Expression]]:
    return {name: site for name in (KEDA, VPA) if (site := profile.expression(name))}


def is_on(profile: ResolvedBlock) -> bool:
    return any(profile[name].boolean for name in arguments(profile))


def lifted(profile: ResolvedBlock) -> list[str]:
    """The arguments for which wrapping declares a variable."""
    sites = arguments(profile)
    literals = (
        name
        for name, site in sites.items()
        if isinstance(site.node, syntax.Literal) or profile[name].literal == site
    )
    return list(literals) if sites else [KEDA]


def wrap(context: Context, profile: ResolvedBlock, default: bool | None) -> list[Edit]:
    """Wrap a static block, lifting its literals into variables with this default."""
    edits: list[Edit] = []
    sites = arguments(profile)
    switches = {name: site.text for name, site in sites.items()}
    for name in lifted(profile):
        variable, declare = new_variable(context, profile.instance, name, default)
        code = switches[name] = f"var.{variable}"
        edits += [Replace(sites[name], code) if sites else SetAttribute(profile.site, name, code), *declare]
    for name, code in switches.items():
        if profile[name].is_sensitive:
            raise Refusal(f"{name} is sensitive, which would make the whole block so")
        if name in sites and sites[name].is_multiline and code == sites[name].text:
            raise Refusal(f"{name} spans several lines")
    return [WrapDynamic(profile.site, for_each(switches.values())), *edits]


def false_elsewhere(profile: ResolvedBlock) -> list[Value]:
    """The arguments that are false, but not by a literal in the block itself."""
    values = ((profile[name], site) for name, site in arguments(profile).items())
    return [value for value, site in values if value.boolean is False and value.literal != site]


def is_default(context: Context, value: Value) -> bool:
    holder = value.literal and context.workspace.flow.holder(value.literal)
    return bool(holder and holder.kind == "variable")


def serving(clusters: Collection[Instance]) -> Serves:
    return lambda consumer: consumer.instance in clusters and consumer.path[0] == PROFILE


def require_optional(context: Context, cluster: Instance) -> None:
    """Raises Refusal if the code counts on there being a block."""
    for use in readers(context.workspace, cluster.declaration, (PROFILE,)).uses:
        if use.kind is UseKind.COMPUTATION:
            raise Refusal(f"the expression at {place_of(use.site)} fails without the block")


def to_null(context: Context, value: Value) -> Edit:
    """Make a false value null where it is defined, for all that use it."""
    if value.literal is None or is_foreign(value.literal):
        raise Refusal("it is computed, or set inside a module that is not yours")
    holder = context.workspace.flow.holder(value.literal)
    nullable = holder and holder.expression("default") == value.literal and holder.expression("nullable")
    if holder and nullable and nullable.text == "false":
        raise Refusal(f"var.{holder.name} is not nullable")
    return Place(value.literal).set("null")


def is_settled(context: Context, edits: Iterable[Edit], clusters: Iterable[Instance], blocks: int) -> bool:
    """Whether the edits leave each cluster with this many profiles for certain, and with nothing on."""
    edited = context.definitions.tried(tuple(edits))
    for twin in map(edited.counterpart, clusters):
        if twin is None or len(profiles := twin.nested(PROFILE)) != blocks:
            return False
        if not all(p.certain and all(p[name].truth is False for name in arguments(p)) for p in profiles):
            return False
    return True


def changed(context: Context, edits: Iterable[Edit], clusters: Iterable[Instance]) -> list[Instance]:
    """Those whose plan the edits may change."""
    edited = context.definitions.tried(tuple(edits))
    twins = {cluster: edited.counterpart(cluster) for cluster in clusters}
    return [cluster for cluster, twin in twins.items() if twin is None or _asked(cluster) != _asked(twin)]


def _asked(cluster: Instance) -> list[tuple[bool, bool | None, bool | None]]:
    """What the provider is given. To it, null and false in a block are the same."""
    return [(p.certain, p[KEDA].truth, p[VPA].truth) for p in cluster.nested(PROFILE)]
