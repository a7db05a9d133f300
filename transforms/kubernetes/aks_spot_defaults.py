from collections.abc import Iterator

from codemod import (
    Context,
    Documentation,
    Edit,
    Finding,
    Fix,
    Harm,
    Instance,
    Key,
    PlanValue,
    Refusal,
    Resource,
    Safety,
    SetAttribute,
    Surround,
    Transform,
    Value,
    Wish,
    listed,
    readers,
    to_hcl,
)
from codemod.rules.declaring import by_hand, grant, subject_of
from transforms.kubernetes.clusters import NODE_POOL
from transforms.kubernetes.pool_settings import is_spot, repeatable, spot_condition

POLICY, TAINTS, LABELS = "eviction_policy", "node_taints", "node_labels"
LABEL = "kubernetes.azure.com/scalesetpriority"
TAINT = f"{LABEL}=spot:NoSchedule"
WORDS = {POLICY: "eviction policy", TAINTS: "taint", LABELS: "label"}
# These releases keep the live labels of a pool that declares none.
COMPUTES_LABELS = ">= 2.74"
COMPUTES_POLICY = "~> 2.87.0"


class AksSpotDefaults(Transform):
    name = "aks-spot-defaults"
    harm = Harm.REPLACES
    keywords = (NODE_POOL,)
    doc = Documentation(
        summary="A Spot pool lacks the eviction policy, taint or label that Azure gives it.",
        cause=f"Azure sets the policy `Delete`, the taint `{TAINT}` and a label of that name. Removing the "
        "policy replaces the pool, and before azurerm 3.90 so does removing the taint.",
        edit="Declares the three where they are defined, the taint last. A plan gives the live policy and "
        "the order of the taints. Where one block makes both kinds of pool, the values are tied to the "
        "priority. Unsafe for a pool that an `import` block brings in, and where the taints or labels are "
        "not known.",
        effect="Nothing to apply.",
        example='   priority        = "Spot"\n+  eviction_policy = "Delete"\n'
        f'+  node_taints     = ["{TAINT}"]',
        link="https://github.com/hashicorp/terraform-provider-azurerm/issues/25615",
        versions="azurerm 2.14 or later",
    )

    def check(self, context: Context) -> Iterator[Finding]:
        wishes = {
            resource: [wish for pool in resource.instances for wish in _wishes(context, pool)]
            for resource in context.resources(NODE_POOL)
        }
        fellows = [wish for own in wishes.values() for wish in own]
        for resource, own in wishes.items():
            if own:
                yield from _findings(context, resource, own, fellows)
            else:
                context.skip(resource.block, "no Spot pool lacks Azure's defaults")


def _wishes(context: Context, pool: Instance) -> list[Wish]:
    if not is_spot(pool) or not pool.provider.newest_is(">= 2.14"):
        return []
    wishes = (_policy(context, pool), _taint(context, pool), _label(pool))
    return [wish for wish in wishes if wish and not pool.ignores(wish.path)]


def _policy(context: Context, pool: Instance) -> Wish | None:
    if not pool[POLICY].is_null or pool.provider.must_be(COMPUTES_POLICY):
        return None
    live = context.evidence.live(pool, (POLICY,))
    return Wish(pool, (POLICY,), live if live == "Deallocate" else "Delete")


def _taint(context: Context, pool: Instance) -> Wish | None:
    present = pool[TAINTS].strings
    if present is None:
        return None if _mentions_spot(pool[TAINTS]) else Wish(pool, (TAINTS,), [TAINT])
    wanted: list[PlanValue] = list(dict.fromkeys([*present, TAINT]))
    live, change = context.evidence.live(pool, (TAINTS,)), context.evidence.drift(pool, (TAINTS,))
    if (
        change
        and not change.partial
        and isinstance(live, list)
        and sorted(map(str, live)) == sorted(map(str, wanted))
    ):
        return None if live == present else Wish(pool, (TAINTS,), live, from_plan=True)
    return None if TAINT in present else Wish(pool, (TAINTS,), wanted)


def _label(pool: Instance) -> Wish | None:
    labels = pool[LABELS]
    if labels.is_empty and pool.provider.newest_is(COMPUTES_LABELS):
        return None
    declared = LABEL in labels.data if isinstance(labels.data, dict) else _mentions_spot(labels)
    return None if declared else Wish(pool, (LABELS, Key(LABEL)), "spot")


def _mentions_spot(value: Value) -> bool:
    return any(part.string == TAINT or LABEL in part.entries for part in value.parts())


def _findings(
    context: Context, resource: Resource, own: list[Wish], fellows: list[Wish]
) -> Iterator[Finding]:
    edits: list[Edit] = []
    granted: list[Wish] = []
    subject = subject_of(resource)
    for name in WORDS:
        if wishes := [wish for wish in own if wish.path[0] == name]:
            try:
                needed = _edits(context, wishes, fellows)
            except Refusal as refusal:
                yield by_hand(resource.block, _problem(wishes), wishes[0].path, refusal, f"{subject} {name}")
                continue
            # A reader may hold this edit back, and must not hold the others back with it.
            if not wishes[0].instance.modelled and readers(context.workspace, resource.block, (name,)).found:
                yield _finding(context, resource, wishes, needed, f"{subject} {name}")
            else:
                edits += needed
                granted += wishes
    if edits:
        yield _finding(context, resource, granted, edits, subject)


def _finding(
    context: Context, resource: Resource, granted: list[Wish], edits: list[Edit], subject: str
) -> Finding:
    doubt = next(filter(None, (_doubt(context, wish) for wish in granted)), "")
    fix = Fix(
        tuple(dict.fromkeys(edits)),
        Safety.UNSAFE if doubt else Safety.SAFE,
        doubt or "Nothing to apply: the code states what Azure sets on a Spot pool.",
        resolves=tuple((wish.instance, wish.path) for wish in granted),
        # Someone may have deleted another policy, to get the default.
        expected=all(wish.data != "Deallocate" for wish in granted),
    )
    return Finding(resource.block, _problem(granted), fix, subject=subject)


def _problem(wishes: list[Wish]) -> str:
    lacking = listed(WORDS[str(wish.path[0])] for wish in wishes)
    replaces = any(wish.path == (POLICY,) for wish in wishes)
    outcome = "replaces the pool" if replaces else "tries to undo that"
    return f"Azure gives a Spot pool its own {lacking}, and each plan {outcome}."


def _doubt(context: Context, wish: Wish) -> str | None:
    pool, name = wish.instance, str(wish.path[0])
    if context.evidence.drift(pool, wish.path):
        return None
    if not pool[name].known:
        return f"Nothing to apply, unless {name}, which the files do not give, holds it already."
    imports = pool.scope.root.module.declarations("import")
    if name == POLICY and any(pool.declaration.address in block.text for block in imports):
        return "An imported pool may have the policy Deallocate, and would still be replaced: read the plan."
    return None


def _edits(context: Context, wishes: list[Wish], fellows: list[Wish]) -> list[Edit]:
    """At the definition if only Spot pools use it, and else in the block, for whatever reaches it."""
    pool, name = wishes[0].instance, str(wishes[0].path[0])
    refusal = Refusal("the module's callers choose its priority or its value")
    if not any(wish.instance["priority"].is_open or wish.instance[name].is_open for wish in wishes):
        outcome = grant(context, wishes, fellows)
        if not outcome.refused:
            return outcome.edits
        refusal = outcome.refused[0][1]
    policies_differ = name == POLICY and any(wish.data != wishes[0].data for wish in wishes)
    out_of_order = name == TAINTS and any(isinstance(w.data, list) and w.data[-1] != TAINT for w in wishes)
    if pool.modelled or policies_differ or out_of_order or _is_reordering(wishes):
        raise refusal
    siblings = context.workspace.siblings(pool)
    all_spot = all(is_spot(each) and not each["priority"].is_open for each in siblings)
    condition = None if all_spot else spot_condition(pool)
    return [_in_block(pool, wishes[0], [each[name] for each in siblings], condition)]


def _is_reordering(wishes: list[Wish]) -> bool:
    return any(w.path == (TAINTS,) and TAINT in (w.instance[TAINTS].strings or ()) for w in wishes)


def _in_block(pool: Instance, wish: Wish, values: list[Value], condition: str | None) -> Edit:
    def if_spot(code: str, otherwise: str) -> str:
        return f"{condition} ? {code} : {otherwise}" if condition else code

    name = str(wish.path[0])
    code = {POLICY: to_hcl(wish.data), TAINTS: to_hcl([TAINT]), LABELS: f'{{ "{LABEL}" = "spot" }}'}[name]
    site = pool.expression(name)
    if site is None:
        return SetAttribute(pool.site, name, if_spot(code, "null"))
    never_null = all(value.not_null and not value.is_open for value in values)
    if name == TAINTS:
        is_list = never_null and all(value.known and not value.is_set for value in values)
        before, after = ("", "") if is_list else ("tolist(coalesce(", ", []))")
        return Surround(site, f"distinct(concat({before}", f"{after}, {if_spot(code, '[]')}))")
    if name == LABELS and never_null:
        return Surround(site, "merge(", f", {if_spot(code, '{}')})")
    function = "coalesce" if name == POLICY else "merge"
    if condition is None:
        return Surround(site, f"{function}(", f", {code})")
    return Surround(site, f"{condition} ? {function}(", f", {code}) : {repeatable(pool, name)}")
