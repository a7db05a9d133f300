"""The edits that might add a key to a map, or take one away, when several objects make up the map."""

from collections.abc import Iterator

from codemod.edit import Edit, RemoveItem, SetKey
from codemod.plan import PlanValue
from codemod.rules.places import Place, places
from codemod.syntax import Object, to_hcl
from codemod.terraform import Value, in_model


def key_edits(container: Value, key: str, data: PlanValue) -> Iterator[tuple[Place, Edit]]:
    """None asks for removal. The last argument of a `merge` comes first, and nothing is overwritten."""
    sites = dict.fromkeys(part.literal for part in container.parts(elements=False))
    objects = [s.at(s.node) for s in sites if s and isinstance(s.node, Object) and not in_model(s)]
    holding = [site for site in objects if any(item.name == key for item in site.node.items)]
    if data is None:
        yield from ((Place(site, vanishes=True), RemoveItem(site, key)) for site in holding)
    elif not holding:
        yield from ((Place(site), SetKey(site, (key,), to_hcl(data))) for site in objects)
        # An input that one caller leaves at its empty default.
        empty = (
            part for part in container.parts(elements=False) if part.missing_key and _is_empty_object(part)
        )
        for place in (place for part in empty for place in places(part, {key: data})):
            if place.keys:
                yield place, place.set(to_hcl({key: data}))


def _is_empty_object(part: Value) -> bool:
    site = part.literal
    return site is not None and isinstance(site.node, Object) and not site.node.items
