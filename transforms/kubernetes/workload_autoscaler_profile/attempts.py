"""The edits for a profile whose drift a plan shows. The direction of the drift decides."""

from collections.abc import Callable, Iterator

from codemod import Context, Edit, InsertBlock, Instance, Refusal, Value, left_out, to_hcl
from codemod.rules import Layers, Place, describe
from transforms.kubernetes.workload_autoscaler_profile.arguments import (
    arguments,
    changed,
    false_elsewhere,
    is_default,
    is_settled,
    lifted,
    require_optional,
    serving,
    to_null,
    wrap,
)
from transforms.kubernetes.workload_autoscaler_profile.switches import (
    KEDA,
    PROFILE,
    VPA,
    dynamic_block,
    new_variable,
)

EditAttempt = Callable[[], list[Edit]]


def make_absent(context: Context, clusters: list[Instance]) -> list[Edit]:
    """The plan adds an all-false block, so the values become null."""
    require_optional(context, clusters[0])
    profiles = [profile for cluster in clusters for profile in cluster.nested(PROFILE)]
    values = [(profile.instance, value) for profile in profiles for value in false_elsewhere(profile)]
    is_static, others = not profiles[0].generator, left_out(clusters)

    def for_these_alone() -> list[Edit]:
        edits = [_to_null_in(context, cluster, value, clusters) for cluster, value in values]
        if not is_static:
            return edits
        for name in lifted(profiles[0]) if others else ():
            variable, _ = new_variable(context, clusters[0], name, False)
            edits += [_input_place(context, cluster, others, variable).set("null") for cluster in clusters]
        return wrap(context, profiles[0], False if others else None) + edits

    def for_all() -> list[Edit]:
        return (wrap(context, profiles[0], None) if is_static else []) + [
            to_null(context, v) for _, v in values
        ]

    attempts = [for_these_alone, for_all] if clusters[0].editable else []
    return _first_that_works(context, clusters, [*attempts, lambda: _set_object(context, clusters, None)], 0)


def _to_null_in(context: Context, cluster: Instance, value: Value, clusters: list[Instance]) -> Edit:
    """A default that other profiles use stays, as those clusters may have another history."""
    if value.literal and is_default(context, value):
        users = context.definitions.consumers(Place(value.literal))
        if all(user.instance in clusters for user in users if user.path[:1] == (PROFILE,)):
            return to_null(context, value)
    return context.definitions.set(value, None, serving(clusters), live_in=cluster)


def make_present(context: Context, clusters: list[Instance]) -> list[Edit]:
    """The plan removes an all-false block, so the code must have one."""
    cluster = clusters[0]
    names = [KEDA, VPA] if cluster.provider.newest_is(">= 3.47") else [KEDA]
    if not cluster.has(PROFILE):
        return _first_that_works(context, clusters, [lambda: _add_block(context, clusters, names)], 1)

    def false_values() -> list[Edit]:
        values = ((found, value) for found in clusters for value in _null_arguments(found))
        return [
            context.definitions.set(value, False, serving(clusters), live_in=found) for found, value in values
        ]

    whole = dict.fromkeys(names, False)
    return _first_that_works(
        context, clusters, [false_values, lambda: _set_object(context, clusters, whole)], 1
    )


def _first_that_works(
    context: Context, clusters: list[Instance], attempts: list[EditAttempt], blocks: int
) -> list[Edit]:
    """One that changes no other cluster of the block goes first."""
    refusals, spreading = [], []
    for attempt in attempts:
        try:
            edits = list(dict.fromkeys(attempt()))
            if not is_settled(context, edits, clusters, blocks):
                continue
        except Refusal as refusal:
            refusals.append(refusal)
            continue
        if not changed(context, edits, left_out(clusters)):
            return edits
        spreading.append(edits)
    if spreading:
        return spreading[0]
    raise (
        refusals[0] if refusals else Refusal("its dynamic block does not follow the values of its arguments")
    )


def _null_arguments(cluster: Instance) -> Iterator[Value]:
    for profile in cluster.nested(PROFILE, disabled=True):
        yield from (profile[name] for name in arguments(profile) if profile[name].is_null)


def _set_object(context: Context, clusters: list[Instance], data: object) -> list[Edit]:
    """For a block that one nullable object switches, as in the registry modules."""
    edits = []
    for cluster in clusters:
        switch = Layers(cluster.block_sites(PROFILE)).expression("for_each")
        parts = cluster.evaluate(switch).parts(elements=False) if switch else ()
        steps = (
            step for part in parts for step in part.trail[:1] if step.label.startswith(("var.", "local."))
        )
        value = next((cluster.evaluate_code(step.label) for step in steps), None)
        if value is None or not isinstance(value.data, dict | None):
            raise Refusal("its block is not switched by one object")
        edits.append(context.definitions.set(value, data, serving(clusters), live_in=cluster))
    return edits


def _add_block(context: Context, clusters: list[Instance], names: list[str]) -> list[Edit]:
    cluster = clusters[0]
    if not cluster.editable:
        raise Refusal("this release of the module has no input for the profile")
    others = left_out(clusters)
    declared = {name: new_variable(context, cluster, name, None if others else False) for name in names}
    variables = {argument: variable for argument, (variable, _) in declared.items()}
    edits: list[Edit] = [InsertBlock(cluster.site, dynamic_block(variables))]
    edits += [edit for _, declare in declared.values() for edit in declare]
    if not others:
        return edits
    for found in clusters:
        edits += [
            _input_place(context, found, others, name).set(to_hcl(False)) for name in variables.values()
        ]
    return edits


def _input_place(context: Context, cluster: Instance, others: list[Instance], name: str) -> Place:
    """Where a new variable can be set for this cluster and for none of the others."""
    scope = cluster.scope
    if scope.call:
        if clash := next(
            (o for o in others if o.scope.call and o.scope.call.block is scope.call.block), None
        ):
            raise Refusal(f"its module call is also used for {describe(clash)}, for which no plan shows this")
        return Place(scope.call.site, (name,))
    taken = {path for other in others if not other.scope.call for path in other.scope.config.var_files}
    own = [path for path in scope.config.var_files if path not in taken]
    document = context.workspace.document(own[-1]) if own else None
    if document is None or context.evidence.is_ambiguous(cluster):
        raise Refusal(f"the block is also used for {describe(others[0])}, for which no plan shows this")
    return Place(document, (name,))
