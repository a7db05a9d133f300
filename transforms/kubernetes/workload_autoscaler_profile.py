from collections.abc import Iterator
from dataclasses import replace

from codemod import (
    Body,
    Context,
    Documentation,
    Edit,
    Finding,
    Fix,
    Harm,
    Instance,
    PlanValue,
    Refusal,
    Resource,
    Safety,
    Transform,
)
from transforms.kubernetes.autoscaler_absent import arguments, false_elsewhere, is_default, to_null, wrap
from transforms.kubernetes.autoscaler_evidence import make_absent, make_present
from transforms.kubernetes.autoscaler_switches import PROFILE, declarations
from transforms.kubernetes.clusters import CLUSTER, IN_DOUBT, in_doubt

BLOCK = (PROFILE, 0)
ADDED = (
    "On a cluster that never had KEDA or VPA, Azure keeps no autoscaler profile, so every plan adds this one."
)
REMOVED = (
    "Azure keeps an all-false autoscaler profile once KEDA or VPA has been on, so every plan removes it."
)
ONCE_ON = "A cluster on which KEDA or VPA was once on needs the variable set to false."


class WorkloadAutoscalerProfile(Transform):
    name = "workload-autoscaler-profile"
    harm = Harm.NOISE
    keywords = (CLUSTER,)
    doc = Documentation(
        summary="A workload autoscaler profile with nothing on is added, or removed, by every plan.",
        cause="Azure returns no profile if KEDA and VPA were never on, and `false` if they once were. "
        'So both "no block" and "all false" can drift forever, and only the cluster\'s history tells which.',
        edit="Wraps the block in a `dynamic` one that exists only while an argument is not null. Literals "
        "are lifted into variables, and a false default becomes null if no other use breaks. With a plan the "
        "direction decides: the values become null if it adds the block, and false if it removes it. "
        "Without a plan a block is never added.",
        effect=ONCE_ON,
        example="-  workload_autoscaler_profile {\n-    keda_enabled = false\n"
        '+  dynamic "workload_autoscaler_profile" {\n'
        "+    for_each = var.keda_enabled != null ? [1] : []\n+    content {\n"
        "+      keda_enabled = var.keda_enabled\n+    }\n   }",
        link="https://github.com/hashicorp/terraform-provider-azurerm/issues/22360",
        versions="azurerm 3.29 or later",
    )

    def check(self, context: Context) -> Iterator[Finding]:
        for resource in context.resources(CLUSTER):
            changes = {found: context.evidence.drift(found, BLOCK) for found in resource.instances}
            moves = {found: (change.live, change.planned) for found, change in changes.items() if change}
            added = [found for found, (live, planned) in moves.items() if live is None and _all_off(planned)]
            removed = [
                found for found, (live, planned) in moves.items() if planned is None and _all_off(live)
            ]
            if added:
                yield _from_plan(context, resource, added, present=False)
            if removed:
                yield _from_plan(context, resource, removed, present=True)
            if not added and not removed:
                yield from _from_files(context, resource)


def _all_off(block: PlanValue) -> bool:
    return isinstance(block, dict) and not any(on for name, on in block.items() if name.endswith("_enabled"))


def _from_plan(context: Context, resource: Resource, clusters: list[Instance], *, present: bool) -> Finding:
    problem, subject = (REMOVED, "removed") if present else (ADDED, "")
    try:
        edits = (make_present if present else make_absent)(context, clusters)
    except Refusal as refusal:
        advice = "Declare it with false values" if present else "Leave it out while nothing is on"
        return Finding(resource.block, f"{problem} {advice} by hand: {refusal}.", subject=subject)
    rebuilt = "A cluster that is rebuilt, and so never had KEDA or VPA, needs the values set to null."
    effect = f"Nothing to apply. {rebuilt if present else ONCE_ON}"
    resolves = tuple((cluster, BLOCK) for cluster in clusters)
    fix = Fix(tuple(edits), Safety.SAFE, effect, resolves=resolves, groundwork=declarations(edits))
    if present and in_doubt(context, clusters):
        effect = f"A cluster that never had KEDA or VPA will drift instead. {IN_DOUBT}"
        fix = replace(fix, safety=Safety.UNSAFE, effect=effect, pending=tuple(clusters))
    return Finding(resource.block, problem, fix, subject=subject)


def _from_files(context: Context, resource: Resource) -> Iterator[Finding]:
    if reason := _why_left(context, resource):
        context.skip(resource.block, reason)
        return
    profiles = [cluster.nested(PROFILE)[0] for cluster in resource.instances]
    off = [profile for profile in profiles if not _is_on(profile)]
    chain = next((off[0].chain(name) for name in arguments(off[0]) if off[0][name].trail), ())
    try:
        edits = _edits(context, off)
    except Refusal as refusal:
        advice = f"If this one never had them, leave the block out by hand, or pass --plan: {refusal}."
        yield Finding(resource.block, f"{ADDED} {advice}", chain=chain)
    else:
        fix = Fix(tuple(dict.fromkeys(edits)), Safety.SAFE, ONCE_ON, groundwork=declarations(edits))
        yield Finding(resource.block, ADDED, fix, chain)


def _why_left(context: Context, resource: Resource) -> str | None:
    cluster = resource.instances[0]
    profile = cluster.first(PROFILE)
    if not cluster.has(PROFILE):
        return "no workload_autoscaler_profile"
    if profile is None or profile.generator or cluster.modelled:
        return "the block is dynamic already"
    if cluster.ignores(BLOCK):
        return "the block is ignored"
    if any(
        context.evidence.live(found, BLOCK) or context.evidence.drifts(found, BLOCK)
        for found in resource.instances
    ):
        return "the plan shows that Azure has a profile"
    profiles = [found.nested(PROFILE)[0] for found in resource.instances]
    if all(map(_is_on, profiles)):
        return "KEDA or VPA is on"
    values = (profile[name] for profile in profiles if not _is_on(profile) for name in arguments(profile))
    if any(
        not value.known and not any(step.label.startswith("var.") for step in value.trail) for value in values
    ):
        return "its arguments are computed"
    return None


def _is_on(profile: Body) -> bool:
    return any(profile[name].boolean for name in arguments(profile))


def _edits(context: Context, off: list[Body]) -> list[Edit]:
    # Whoever writes `false` for one cluster may know its history: that cluster keeps its block.
    unset = [p for p in off if all(is_default(context, value) for value in false_elsewhere(p))]
    if not unset:
        raise Refusal("its false value is set explicitly, or computed")
    defaults = [value for profile in unset for value in false_elsewhere(profile)]
    return wrap(context, off[0]) + [to_null(context, value, None) for value in defaults]
