"""The fixes for a profile where no plan tells the cluster's history."""

from contextlib import suppress

from codemod import (
    Consumer,
    Context,
    Edit,
    Fix,
    Instance,
    Refusal,
    ResolvedBlock,
    Role,
    Safety,
    Value,
    left_out,
)
from codemod.rules import Place, describe
from transforms.kubernetes.workload_autoscaler_profile.arguments import (
    arguments,
    changed,
    false_elsewhere,
    is_default,
    is_on,
    is_settled,
    lifted,
    require_optional,
    serving,
    to_null,
    wrap,
)
from transforms.kubernetes.workload_autoscaler_profile.switches import PROFILE, declarations

SAME_PLAN = (
    "The fix makes the block dynamic, so that null values leave it out. The plan stays as it is. If it "
    "keeps adding the block, set the false values to null, or pass --plan."
)
ONCE_ON = (
    "The fix leaves the block out while its values are null. A cluster on which KEDA or VPA was once on "
    "will drift instead, until its value is set to false."
)


def keep_values(context: Context, clusters: list[Instance]) -> Fix:
    """Every cluster keeps its block, which is right whatever its history."""
    siblings = [*clusters, *left_out(clusters)]
    profiles = [profile for cluster in siblings for profile in cluster.nested(PROFILE)]
    edits = wrap(context, profiles[0], False)
    if not lifted(profiles[0]):
        for profile in profiles:
            edits += _one_false(context, profile, siblings)
    if losing := changed(context, dict.fromkeys(edits), siblings):
        raise Refusal(f"wrapping it may change the plan of {describe(losing[0])}")
    return _fix(edits, Safety.SAFE, SAME_PLAN)


def _one_false(context: Context, profile: ResolvedBlock, siblings: list[Instance]) -> list[Edit]:
    """One value that is not null keeps the block."""
    values = [profile[name] for name in arguments(profile)]
    if any(value.not_null and not value.is_open for value in values):
        return []
    for value in values:
        if value.is_null and not value.is_open:
            with suppress(Refusal):
                return [context.definitions.set(value, False, serving(siblings))]
    raise Refusal("its values may be null")


def null_values(context: Context, clusters: list[Instance]) -> Fix:
    """Takes it that KEDA and VPA were never on."""
    require_optional(context, clusters[0])
    off = [profile for cluster in clusters for profile in cluster.nested(PROFILE) if not is_on(profile)]
    # Whoever writes `false` for one cluster may know its history: that cluster keeps its block.
    unset = [p for p in off if all(is_default(context, value) for value in false_elsewhere(p))]
    if not unset:
        raise Refusal("its false value is set explicitly, or computed")
    edits = [] if off[0].generator else wrap(context, off[0], None)
    edits += dict.fromkeys(_nulled(context, value) for profile in unset for value in false_elsewhere(profile))
    known = [p.instance for p in unset if all(p[name].known for name in arguments(p))]
    if not edits or not is_settled(context, edits, known, 0):
        raise Refusal("null would not take the block away")
    return _fix(edits, Safety.UNSAFE, ONCE_ON, tuple(profile.instance for profile in unset))


def _nulled(context: Context, default: Value) -> Edit:
    edit = to_null(context, default)
    edited = context.definitions.tried((edit,))

    def serves(consumer: Consumer) -> bool:
        if consumer.path[:1] == (PROFILE,) or consumer.role is Role.REPETITION:
            return True
        twin = edited.counterpart(consumer.instance)
        return twin is not None and twin.at(consumer.path).data == consumer.value.data

    assert default.literal
    context.definitions.vet(Place(default.literal), [edit], serves)
    return edit


def _fix(edits: list[Edit], safety: Safety, effect: str, pending: tuple[Instance, ...] = ()) -> Fix:
    return Fix(tuple(dict.fromkeys(edits)), safety, effect, pending, groundwork=declarations(edits))
