"""Adds the storage endpoint to a subnet that azapi makes, at the list from which its body is built."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from codemod import (
    Append,
    Context,
    Edit,
    Instance,
    Refusal,
    Role,
    Site,
    Value,
    syntax,
    to_hcl,
)
from codemod.rules import Equality, Place, Serves, place_of, places
from transforms.azure.azapi_forms import as_azurerm, is_azapi, require_only
from transforms.network.endpoint_lists import ARGUMENT, IN_BODY, SERVICE, STORAGE, services
from transforms.network.subnet_service_endpoints.merging import addition, merge

# Each attempt evaluates the project anew.
_MOST_ATTEMPTS = 12


class Added(NamedTuple):
    edit: Edit
    # The blocks that use the list.
    reached: list[Instance]
    has_locations: bool


def add_to_body(context: Context, subnet: Instance, serves: Serves, condition: str | None = None) -> Added:
    """Only the module's code tells which list that is, and the form of its items, so each is tried."""
    value = as_azurerm(subnet)[ARGUMENT]
    if not value.known or None in services(subnet):
        raise Refusal(f"its endpoints are unknown: {value.why_unknown or 'a service is computed'}")
    if any(each.is_open for each in (value, *value.elements(), *_names(value))):
        raise Refusal("callers may pass other endpoints")
    definitions, refusals = context.definitions, []
    live_in = subnet if context.evidence.drifts(subnet) else None
    for place, item, edit in islice(_attempts(subnet, value), _MOST_ATTEMPTS):
        try:
            if (endpoint := _added_by(context, subnet, (edit,))) is None:
                continue
            final = _on_condition(context, subnet, place, item, condition) if condition else edit
            definitions.vet(place, [final], serves, live_in=live_in)
            reached = [each.instance for each in definitions.consumers(place) if each.role is Role.ARGUMENT]
            confine(context, reached, (edit,))
        except Refusal as refusal:
            refusals.append(refusal)
        else:
            return Added(final, reached, endpoint.entries.get("locations", Value(None)).not_null)
    if refusals:
        raise refusals[0]
    body = subnet.expression("body")
    where = f" at {place_of(body)}" if body else ""
    raise Refusal(f"no list in your code gives serviceEndpoints in the body{where}")


def _names(endpoints: Value) -> list[Value]:
    return [item.entries[SERVICE] for item in endpoints.elements() if SERVICE in item.entries]


def _attempts(subnet: Instance, endpoints: Value) -> Iterator[tuple[Place, object, Edit]]:
    """The lists that are written out come first, and then the inputs that are left out."""
    present = [*services(subnet), STORAGE]
    samples: list[list[object]] = [list(present), [{SERVICE: name} for name in present]]
    found: dict[tuple[Place, int], None] = {}
    for part in endpoints.parts(elements=False):
        settable = Value(None, missing_key=part.missing_key) if part.failed else part
        if isinstance(settable.data, list | None):
            for form, sample in enumerate(samples):
                found |= dict.fromkeys((place, form) for place in places(settable, sample))
    for place, form in sorted(found, key=lambda each: bool(endpoints.data) and bool(each[0].keys)):
        anchor, sample = place.anchor, samples[form]
        if place.keys or (isinstance(anchor, Site) and anchor.text == "null"):
            yield place, sample[-1], place.set(f"[{', '.join(map(_code, sample))}]")
        elif isinstance(anchor, Site) and isinstance(anchor.node, syntax.Tuple):
            yield place, sample[-1], Append(anchor.at(anchor.node), _code(sample[-1]))


def _code(item: object) -> str:
    return f"{{ {SERVICE} = {to_hcl(item[SERVICE])} }}" if isinstance(item, dict) else to_hcl(item)


def confine(context: Context, reached: Iterable[Instance], edits: tuple[Edit, ...]) -> None:
    """Raises Refusal if the edits do more to a body than to add the endpoint."""
    for subnet in reached:
        if is_azapi(subnet) and not subnet.disabled:
            require_only(subnet, context.definitions.tried(edits), [IN_BODY])
            if _added_by(context, subnet, edits) is None:
                raise Refusal(f"its list is also used by {subnet.address}, in another way")


def _added_by(context: Context, subnet: Instance, edits: tuple[Edit, ...]) -> Value | None:
    """The new endpoint, if the body then has it and all that it had."""
    with suppress(Refusal):
        later = context.definitions.tried(edits).counterpart(subnet)
        if later is None or not as_azurerm(later)[ARGUMENT].known:
            return None
        items = list(zip(services(later), as_azurerm(later)[ARGUMENT].elements(), strict=True))
        others = [item for name, item in items if name != STORAGE]
        had = as_azurerm(subnet)[ARGUMENT].elements()
        if len(others) == len(had) == len(items) - 1 and all(map(Equality().same, had, others)):
            return next(item for name, item in items if name == STORAGE)
    return None


def _on_condition(context: Context, subnet: Instance, place: Place, item: object, condition: str) -> Edit:
    """The condition is code for the subnet's own block, or for the call that makes it."""
    anchor, owner = place.anchor, subnet.owner
    is_there = isinstance(anchor, Site) and context.workspace.flow.holder(anchor) is owner.declaration
    if not is_there or not isinstance(item, str):
        raise Refusal("the input for its endpoints cannot take a condition")
    assert isinstance(anchor, Site)
    if not place.keys and isinstance(anchor.node, syntax.Tuple):
        return merge(anchor.at(anchor.node), list(context.workspace.siblings(owner)), condition)
    if services(subnet):
        raise Refusal("the input for its endpoints cannot take a condition")
    return place.set(addition(condition, "null"))
