"""Makes a `dynamic` block that yields nothing yield one block with given arguments."""

from collections.abc import Iterator, Mapping
from itertools import islice

from codemod.edit import Edit
from codemod.plan import PlanValue
from codemod.rules.context import Context
from codemod.rules.definitions import Serves
from codemod.rules.places import Place, places
from codemod.rules.plain_data import holds
from codemod.rules.refusal import Refusal
from codemod.syntax import to_hcl
from codemod.terraform import Body, Instance, Value

# Each attempt evaluates the project anew.
MOST_ATTEMPTS = 24


def switch_on(
    context: Context,
    parent: Body,
    block_type: str,
    data: Mapping[str, PlanValue],
    serves: Serves,
    live_in: Instance | None,
) -> tuple[Edit, ...]:
    """Tries the values that `for_each` rests on, and keeps the first edit that gives the very block."""
    disabled = next(iter(parent.nested(block_type, disabled=True)), None)
    for_each = disabled and disabled.dynamic_for_each
    if not disabled or not for_each:
        raise Refusal(f"the module has no input for {block_type}")
    refusals = []
    for place, sample in islice(_attempts(parent.evaluate(for_each), data), MOST_ATTEMPTS):
        if place.document == for_each.document and _lies_in(place, parent):
            continue
        try:
            edits = [place.set(to_hcl(sample))]
            if (block := _result(context, disabled, edits)) is None:
                continue
            lacking = [name for name in data if not holds(Value(block), {name: data[name]})]
            context.definitions.vet(place, edits, serves, live_in=live_in)
            edits += [
                context.definitions.set(disabled[name], data[name], serves, live_in=live_in)
                for name in lacking
                if disabled[name].known
            ]
            block = _result(context, disabled, edits) if lacking else block
        except Refusal as refusal:
            refusals.append(refusal)
        else:
            if block and holds(Value(block), dict(data)) and not _makes_up(block, disabled, data, sample):
                return tuple(edits)
    raise refusals[0] if refusals else Refusal(f"no input makes its dynamic {block_type} give those values")


def _makes_up(block: Body, disabled: Body, data: Mapping[str, PlanValue], sample: object) -> bool:
    """Whether `true`, which was meant as a switch, became the value of an argument that nobody asked for."""
    return sample is True and any(
        block[name].string == "true" and disabled[name].string != "true"
        for name in block.attribute_names()
        if name not in data
    )


def _lies_in(place: Place, body: Body) -> bool:
    """The `[]` in a `for_each` is a part of the switch, and not a setting of it."""
    node, block = getattr(place.anchor, "node", None), body.site.node
    return node is not None and block.start <= node.start < block.end


def _attempts(collection: Value, data: Mapping[str, PlanValue]) -> Iterator[tuple[Place, object]]:
    scalars = [item for item in data.values() if isinstance(item, str)]
    seen = set()
    for part in collection.parts():
        absent = part.is_empty or part.failed
        samples: list[object] = [data, [data], *scalars, True] if absent else []
        if part.boolean is False:
            samples = [True]
        settable = Value(None, missing_key=part.missing_key) if part.failed else part
        for sample in samples:
            for place in places(settable, sample):
                if (place, repr(sample)) not in seen:
                    seen.add((place, repr(sample)))
                    yield place, sample


def _result(context: Context, disabled: Body, edits: list[Edit]) -> Body | None:
    """The one block that there is after the edits."""
    twin = context.definitions.tried(tuple(edits)).counterpart(disabled.instance)
    if twin is None:
        return None
    block, rest = twin.locate(disabled.path)
    alone = block.parent is not None and len(block.parent.nested(str(disabled.path[-2]))) == 1
    return block if not rest and alone and block.certain else None
