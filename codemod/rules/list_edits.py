"""Changes a written-out list item by item, so that its layout, comments and references stay."""

from collections.abc import Sequence

from codemod.edit import Append, Edit, RemoveItem, Reorder
from codemod.plan import PlanValue
from codemod.rules.places import Place
from codemod.rules.plain_data import holds
from codemod.syntax import Site, Tuple, to_hcl
from codemod.terraform import Value


def list_edits(place: Place, value: Value, wanted: Sequence[PlanValue], *, ordered: bool) -> list[Edit]:
    """Empty where the list cannot be reached by removing, appending or rearranging alone."""
    anchor = place.anchor
    if place.keys or not isinstance(anchor, Site) or not isinstance(anchor.node, Tuple):
        return []
    site, items = anchor.at(anchor.node), value.data
    if not isinstance(items, list) or len(items) != len(site.node.items):
        return []
    # A set's elements are held in its own order, and not in that of the text.
    if value.is_set:
        by_node = {item.origin.node: item for item in items if item.origin}
        items = [by_node[node] for node in site.node.items if node in by_node]
    if len(items) != len(site.node.items) or not all(item.known for item in items):
        return []
    unused = dict(enumerate(items))
    sources = [_take(unused, data) for data in wanted]
    kept = [index for index in sources if index is not None]
    if not unused and len(kept) == len(sources):
        return [] if value.is_set else [Reorder(site, tuple(kept))]
    if ordered and sources[: len(kept)] != sorted(kept):
        return []
    added = [to_hcl(data) for data, index in zip(wanted, sources, strict=True) if index is None]
    return [*(Append(site, code) for code in added), *(RemoveItem(site, index) for index in unused)]


def _take(unused: dict[int, Value], data: PlanValue) -> int | None:
    index = next((index for index, item in unused.items() if holds(item, data)), None)
    if index is not None:
        del unused[index]
    return index
