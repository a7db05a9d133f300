from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from codemod import (
    Context,
    Documentation,
    Finding,
    Fix,
    Harm,
    Instance,
    PlanValue,
    Refusal,
    Resource,
    Safety,
    Transform,
    left_out,
)
from codemod.rules import describe
from transforms.kubernetes.clusters import CLUSTER, IN_DOUBT, in_doubt
from transforms.kubernetes.workload_autoscaler_profile.arguments import arguments, changed, is_on
from transforms.kubernetes.workload_autoscaler_profile.attempts import make_absent, make_present
from transforms.kubernetes.workload_autoscaler_profile.switches import PROFILE, declarations
from transforms.kubernetes.workload_autoscaler_profile.without_plan import keep_values, null_values

BLOCK = (PROFILE, 0)
ADDED = (
    "If this cluster never had KEDA or VPA, Azure keeps no autoscaler profile for it, and every plan adds "
    "this block."
)
REMOVED = (
    "Azure keeps an all-false autoscaler profile once KEDA or VPA has been on, so every plan removes it."
)


class WorkloadAutoscalerProfile(Transform):
    name = "workload-autoscaler-profile"
    harm = Harm.NOISE
    keywords = (CLUSTER,)
    doc = Documentation(
        summary="A workload autoscaler profile with nothing on can be added, or removed, by every plan.",
        cause="Azure returns no profile if KEDA and VPA were never on, and `false` if they once were. "
        'So both "no block" and "all false" can drift forever, and only the cluster\'s history tells which.',
        edit=(
            "Wraps the block in a `dynamic` one that exists only while an argument is not null, and moves "
            "literals into variables. Without a plan every cluster keeps its block: false stays false, and "
            "null becomes false. `--unsafe-fixes` makes the defaults null instead, which is right if "
            "nothing was ever on, and is the only fix where values that cannot be seen may be null. With a "
            "plan the direction decides: the values become null if it adds the block, and false if it "
            "removes it."
        ),
        effect="With a plan, nothing to apply. Without one the plan stays as it is, and setting the "
        "values to null ends the drift. After `--unsafe-fixes`, a cluster that once had either needs "
        "`false`.",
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
    advice = "Add it with false values" if present else "Leave it out while nothing is on"
    fix = partial(_planned_fix, context, clusters, present=present)
    return Finding.attempt(resource.block, problem, fix, f"{advice} by hand", subject=subject)


def _planned_fix(context: Context, clusters: list[Instance], *, present: bool) -> Fix:
    edits = (make_present if present else make_absent)(context, clusters)
    if present:
        done = "The fix keeps the block, with false values."
        later = "A cluster that is rebuilt, and so never had KEDA or VPA, needs the values set to null."
    else:
        done = "The fix leaves the block out while nothing is on."
        later = "To turn KEDA or VPA off after it has been on, set it to false, not to null."
    fix = Fix(
        tuple(edits),
        Safety.SAFE,
        f"{done} Nothing to apply. {later}",
        resolves=tuple((cluster, BLOCK) for cluster in clusters),
        groundwork=declarations(edits),
        expected=True,
    )
    instead = f"A cluster that {'never' if present else 'once'} had KEDA or VPA will drift instead."
    if in_doubt(context, clusters):
        fix = replace(
            fix, safety=Safety.UNSAFE, effect=f"{done} {instead} {IN_DOUBT}", pending=tuple(clusters)
        )
    elif others := changed(context, edits, left_out(clusters)):
        effect = f"{done} It also changes {describe(others[0])}, for which no plan shows this. {instead}"
        fix = replace(fix, safety=Safety.UNSAFE, effect=effect, pending=tuple(others))
    return fix


def _from_files(context: Context, resource: Resource) -> Iterator[Finding]:
    if reason := _why_left(context, resource):
        context.skip(resource.block, reason)
        return
    clusters = list(resource.instances)
    off = next(p for cluster in clusters for p in cluster.nested(PROFILE) if not is_on(p))
    chain = next((off.chain(name) for name in arguments(off) if off[name].trail), ())
    # A plan that does not add the block shows that Azure has one.
    planned = {scope.config for scopes in context.evidence.bound.values() for scope in scopes}
    may_guess = all(cluster.scope.config not in planned for cluster in clusters)
    forms = [] if off.generator else [keep_values]
    if may_guess and context.unsafe_fixes:
        forms.insert(0, null_values)
    elif may_guess and not off.generator:
        forms.append(null_values)
    refusals = []
    for form in forms:
        try:
            fix = form(context, clusters)
        except Refusal as refusal:
            refusals.append(refusal)
        else:
            yield Finding(resource.block, ADDED, fix, chain, subject="dynamic" if off.generator else "")
            return
    if off.generator:
        context.skip(resource.block, "the block is dynamic already")
    elif not may_guess:
        context.skip(resource.block, "the plan does not add the block")
    else:
        advice = f"If this one never had them, leave the block out by hand, or pass --plan: {refusals[0]}."
        yield Finding(resource.block, f"{ADDED} {advice}", chain=chain)


def _why_left(context: Context, resource: Resource) -> str | None:
    cluster = resource.instances[0]
    profiles = [profile for found in resource.instances for profile in found.nested(PROFILE)]
    if not cluster.has(PROFILE):
        return "no workload_autoscaler_profile"
    if not profiles or cluster.partial:
        return "the block is dynamic already"
    if cluster.ignores(BLOCK):
        return "the block is ignored"
    if any(
        context.evidence.live(found, BLOCK) or context.evidence.drifts(found, BLOCK)
        for found in resource.instances
    ):
        return "the plan shows that Azure has a profile"
    if all(map(is_on, profiles)):
        return "KEDA or VPA is on"
    values = (profile[name] for profile in profiles if not is_on(profile) for name in arguments(profile))
    if any(
        not value.known and not any(step.label.startswith("var.") for step in value.trail) for value in values
    ):
        return "its arguments are computed"
    return None
