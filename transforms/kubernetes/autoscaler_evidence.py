"""The edits for a profile whose drift a plan shows. The direction of the drift decides."""

from collections.abc import Callable, Iterator

from codemod import (
    Body,
    Context,
    Edit,
    InsertBlock,
    Instance,
    Layers,
    Place,
    Refusal,
    Serves,
    Value,
    describe,
    left_out,
    to_hcl,
)
from transforms.kubernetes.autoscaler_absent import arguments, false_elsewhere, require_unread, to_null, wrap
from transforms.kubernetes.autoscaler_switches import KEDA, PROFILE, VPA, dynamic_block, new_variable

Attempt = Callable[[], list[Edit]]


def make_absent(context: Context, clusters: list[Instance]) -> list[Edit]:
    """The plan adds an all-false block, so the values become null."""
    require_unread(context)
    profiles = [profile for cluster in clusters for profile in cluster.nested(PROFILE)]

    def null_values() -> list[Edit]:
        wrapped = [] if profiles[0].generator else wrap(context, profiles[0])
        values = [value for profile in profiles for value in false_elsewhere(profile)]
        return wrapped + [to_null(context, value, clusters) for value in values]

    attempts = [null_values] if not clusters[0].modelled else []
    return _first_that_works(context, clusters, [*attempts, lambda: _set_object(context, clusters, None)], 0)


def make_present(context: Context, clusters: list[Instance]) -> list[Edit]:
    """The plan removes an all-false block, so the code must state one."""
    cluster = clusters[0]
    names = [KEDA, VPA] if cluster.provider.newest_is(">= 3.47") else [KEDA]
    if not cluster.has(PROFILE):
        return _first_that_works(context, clusters, [lambda: _add_block(context, clusters, names)], 1)

    def false_values() -> list[Edit]:
        values = ((found, value) for found in clusters for value in _null_arguments(found))
        return [
            context.definitions.set(value, False, _serving(clusters), live_in=found)
            for found, value in values
        ]

    whole = dict.fromkeys(names, False)
    return _first_that_works(
        context, clusters, [false_values, lambda: _set_object(context, clusters, whole)], 1
    )


def _first_that_works(
    context: Context, clusters: list[Instance], attempts: list[Attempt], blocks: int
) -> list[Edit]:
    refusals = []
    for attempt in attempts:
        try:
            edits = list(dict.fromkeys(attempt()))
            edited = context.definitions.tried(tuple(edits))
        except Refusal as refusal:
            refusals.append(refusal)
            continue
        twins = [edited.counterpart(cluster) for cluster in clusters]
        if all(twin and _is_settled(twin.nested(PROFILE), blocks) for twin in twins):
            return edits
    raise (
        refusals[0] if refusals else Refusal("its dynamic block does not follow the values of its arguments")
    )


def _is_settled(profiles: list[Body], wanted: int) -> bool:
    off = all(profile[name].truth is False for profile in profiles for name in arguments(profile))
    return len(profiles) == wanted and off and all(profile.certain for profile in profiles)


def _serving(clusters: list[Instance]) -> Serves:
    return lambda consumer: consumer.instance in clusters and consumer.path[0] == PROFILE


def _null_arguments(cluster: Instance) -> Iterator[Value]:
    for profile in cluster.nested(PROFILE, dormant=True):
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
        edits.append(context.definitions.set(value, data, _serving(clusters), live_in=cluster))
    return edits


def _add_block(context: Context, clusters: list[Instance], names: list[str]) -> list[Edit]:
    cluster = clusters[0]
    if cluster.modelled:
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
            raise Refusal(f"its module call also serves {describe(clash)}, which no plan shows")
        return Place(scope.call.site, (name,))
    taken = {path for other in others if not other.scope.call for path in other.scope.run.var_files}
    own = [path for path in scope.run.var_files if path not in taken]
    document = context.workspace.document(own[-1]) if own else None
    if document is None or context.evidence.is_ambiguous(cluster):
        raise Refusal(f"the block also serves {describe(others[0])}, which no plan shows")
    return Place(document, (name,))
