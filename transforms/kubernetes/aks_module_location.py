from collections.abc import Iterator

from codemod import (
    Context,
    Documentation,
    Finding,
    Fix,
    Harm,
    Instance,
    Resource,
    Safety,
    Transform,
    Versions,
)
from codemod.rules import bypass, depends_on, places
from transforms.kubernetes.clusters import AKS_MODULE, CLUSTER

LOCATION_SINCE = ">= 5.0.0"
PROBLEM = (
    "With depends_on and no location, any pending change in a dependency makes the cluster's location "
    "unknown, and the plan would then replace the cluster."
)


class AksModuleLocation(Transform):
    name = "aks-module-location"
    harm = Harm.REPLACES
    keywords = (CLUSTER,)
    doc = Documentation(
        summary="A call of Azure/aks with depends_on and no location can replace its cluster.",
        cause="Up to 9.x the module looks its location up with a data source. `depends_on` defers that "
        "lookup whenever a dependency has a change pending, so the location is unknown and forces a "
        "replacement.",
        edit="Passes the `location` of the managed resource group that `resource_group_name` names. A region "
        "is never guessed: without such a group, or before module 5.0, there is no fix. "
        "Nor is there for a call inside an installed module.",
        effect="Nothing to apply: the value is the one that the module looks up today.",
        example="   resource_group_name = azurerm_resource_group.main.name\n"
        "+  location            = azurerm_resource_group.main.location",
        link="https://github.com/hashicorp/terraform/issues/30361",
        versions="Azure/aks 5.x to 9.x",
    )

    def check(self, context: Context) -> Iterator[Finding]:
        for resource in context.resources(CLUSTER):
            if _releases(resource.instances[0]) is None:
                continue
            exposed = {cluster: group for cluster in resource.instances if (group := _lookup(cluster))}
            if not depends_on(_call(resource.instances[0]).declaration):
                context.skip(resource.block, "no depends_on")
            elif not exposed:
                context.skip(resource.block, "it passes a location")
            else:
                yield _finding(resource, exposed)


def is_covered(instance: Instance) -> bool:
    """Whether this rule reports the module call in which a resource lies."""
    if instance.type != CLUSTER or _releases(instance) is None:
        return False
    return bool(depends_on(_call(instance).declaration) and _lookup(instance))


def _call(cluster: Instance) -> Instance:
    """That of Azure/aks, which may lie in a module that is not the user's."""
    assert cluster.scope.call
    return cluster.scope.call


def _releases(cluster: Instance) -> Versions | None:
    """Those of Azure/aks that the call may get. None for a cluster anywhere else."""
    # A unit that runs the module as its root has no call, and so no depends_on.
    call = None if cluster.editable else cluster.scope.call
    model = call and cluster.scope.workspace.calls.model(call.declaration)
    if not model or model.source != AKS_MODULE:
        return None
    if cluster.partial:
        return cluster.scope.release
    has_input = cluster.scope.module.declaration("variable", "location")
    return Versions.parse(LOCATION_SINCE if has_input else "< 5")


def _lookup(cluster: Instance) -> Instance | None:
    """The data source from which the cluster takes its location."""
    group = cluster["location"].target("azurerm_resource_group", attribute="location")
    return group if group and group.scope is cluster.scope else None


def _in_installed_module(resource: Resource, call: Instance, releases: Versions) -> Finding:
    inner, passed = call.inner_address, call["location"]
    if not releases.may_be(LOCATION_SINCE):
        advice = f"In the module's own source, upgrade {inner} to 5.0 or later and pass it a location."
    elif inputs := [place.keys[0] for place in places(passed, "") if place.keys]:
        advice = f"The location that {inner} gets is null: give the input {inputs[0]} a value."
    else:
        advice = f"In the module's own source, pass a location to {inner}, or remove its depends_on."
    return Finding(resource.block, f"{PROBLEM} {advice}", subject=inner)


def _finding(resource: Resource, exposed: dict[Instance, Instance]) -> Finding:
    """`exposed` holds each cluster with its lookup."""
    cluster, group = next(iter(exposed.items()))
    releases = _releases(cluster)
    assert releases is not None
    if not (call := _call(cluster)).editable:
        return _in_installed_module(resource, call, releases)
    chain = cluster.owner.chain("resource_group_name")
    if not releases.may_be(LOCATION_SINCE):
        advice = "This release has no location input: upgrade to 5.0 or later, or remove depends_on."
        return Finding(resource.block, f"{PROBLEM} {advice}")
    passed = cluster.owner.expression("location")
    if passed and passed.text != "null":
        advice = "The location that the call passes is null: give it a value."
        return Finding(resource.block, f"{PROBLEM} {advice}", chain=cluster.owner.chain("location"))
    effect = (
        "The fix passes the resource group's location. Nothing to apply: the cluster keeps its location, "
        "which stays known when a dependency changes."
    )
    certain = releases.must_be(LOCATION_SINCE)
    if not certain:
        effect += " This assumes module 5.0 or later, which the call does not show."
    resolves = tuple((instance, ("location",)) for instance in exposed)
    safety = Safety.SAFE if certain else Safety.UNSAFE
    return Finding.attempt(
        resource.block,
        PROBLEM,
        lambda: Fix((bypass(group, "location").edit,), safety, effect, resolves=resolves, expected=True),
        "Pass the cluster's location by hand",
        chain=chain,
    )
