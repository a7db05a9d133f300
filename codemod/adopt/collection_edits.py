"""Edits of a collection's items: for the blocks that are made from it, and for lists that hold references.

Each edit is tried out, and kept only if it makes just the difference that is wanted.
"""

from collections.abc import Iterator
from itertools import islice

from codemod.edit import Append, Edit, RemoveItem, Reorder, SetKey
from codemod.engine import Context
from codemod.plan import AttributeChange, PlanValue
from codemod.rules.definitions import Place, places
from codemod.rules.evidence import blocks_at
from codemod.rules.finding import Refusal
from codemod.rules.live_values import Agrees, DesiredValue
from codemod.rules.plain_data import holds
from codemod.rules.swaps import item_order
from codemod.rules.value_edits import MOST_ATTEMPTS
from codemod.syntax import Expression, Object, Site, Tuple, to_hcl
from codemod.terraform import Consumer, ResolvedBlock, Value, is_foreign

_PlacedEdit = tuple[Place, Edit]


class GeneratedBlocks:
    """The blocks of the type that a desired value names."""

    def __init__(self, context: Context, desired: DesiredValue, agrees: Agrees) -> None:
        self._context, self._desired, self._agrees = context, desired, agrees
        self._stem = desired.path[:-1]
        self._blocks = blocks_at(desired.instance, self._stem)

    def removal(self) -> Edit | None:
        """None for a block that is written out. Raises Refusal."""
        index = self._desired.path[-1]
        assert isinstance(index, int)
        if index >= len(self._blocks):
            raise Refusal(f"the files do not show which {self._stem[-1]} blocks it has")
        source = self._source(self._blocks[index])
        if source is None:
            return None
        rest = [_outline(block) for position, block in enumerate(self._blocks) if position != index]
        for attempt in islice(self._removals(source, self._blocks[index]), MOST_ATTEMPTS):
            after = self._after(attempt[1])
            if after is not None and [_outline(block) for block in after] == rest:
                return self._vetted(*attempt)
        raise Refusal(f"no edit of what its {self._stem[-1]} blocks are made from removes just that one")

    def addition(self, *, ordered: bool) -> Edit | None:
        """A new item of the collection, where the dynamic block passes its items on name for name."""
        data = self._desired.data
        source = self._source(self._blocks[-1]) if self._blocks else None
        if source is None or not isinstance(data, dict):
            return None
        before = [_outline(block) for block in self._blocks]
        for attempt in islice(_additions(source, data), MOST_ATTEMPTS):
            after = self._after(attempt[1]) or []
            others = [_outline(block) for block in after if not holds(block, data)]
            if others == before and len(after) == len(before) + 1 and (not ordered or holds(after[-1], data)):
                return self._vetted(*attempt)
        return None

    def _source(self, block: Value) -> Value | None:
        if not isinstance(block.data, ResolvedBlock):
            return self._desired.instance.at(self._stem)
        for_each, parent = block.data.dynamic_for_each, block.data.parent
        return parent.evaluate(for_each) if for_each and parent else None

    def _removals(self, source: Value, block: Value) -> Iterator[_PlacedEdit]:
        members = (
            [block.data[n] for n in block.data.attribute_names()]
            if isinstance(block.data, ResolvedBlock)
            else []
        )
        origins = [part.origin for value in (block, *members) for part in value.parts() if part.origin]
        for part in source.parts():
            if part.boolean is True:
                yield from ((place, place.set("false")) for place in places(part, False))
            elif site := _collection(part):
                yield from ((Place(site, vanishes=True), edit) for edit in _without(site, origins))
        for part in source.parts():
            if part.trail and part.known and not part.is_empty and part.boolean is None:
                yield from ((place, place.set("null")) for place in places(part))

    def _after(self, edit: Edit) -> list[Value] | None:
        try:
            twin = self._context.definitions.tried((edit,)).counterpart(self._desired.instance)
        except Refusal:
            return None
        blocks = blocks_at(twin, self._stem) if twin else None
        settled = blocks is not None and all(getattr(block.data, "certain", block.known) for block in blocks)
        return blocks if settled else None

    def _vetted(self, place: Place, edit: Edit) -> Edit:
        desired = self._desired

        def serves(consumer: Consumer) -> bool:
            instance = consumer.instance
            if instance.declaration.kind == "output":
                return self._agrees(instance, consumer.path)
            on_path = (
                consumer.path[: len(self._stem)] == self._stem and instance.type == desired.instance.type
            )
            return on_path and (instance.disabled or self._agrees(instance, desired.path))

        self._context.definitions.vet(place, [edit], serves, live_in=desired.instance)
        return edit


def _collection(value: Value) -> Site[Expression] | None:
    site = value.literal
    return site if site and isinstance(site.node, Tuple | Object) and not is_foreign(site) else None


def _without(site: Site[Expression], origins: list[Site[Expression]]) -> Iterator[Edit]:
    """Removals of the items in which some of a block's values are written."""

    def gives(item: Expression) -> bool:
        return any(map(site.at(item).holds, origins))

    node = site.node
    if isinstance(node, Tuple):
        yield from (RemoveItem(site.at(node), index) for index, item in enumerate(node.items) if gives(item))
    elif isinstance(node, Object):
        yield from (RemoveItem(site.at(node), i.name) for i in node.items if i.name and gives(i.value))


def _additions(source: Value, data: dict[str, PlanValue]) -> Iterator[_PlacedEdit]:
    name, unnamed = data.get("name"), {key: value for key, value in data.items() if key != "name"}
    for site in filter(None, map(_collection, source.parts(elements=False))):
        if isinstance(site.node, Tuple):
            yield Place(site), Append(site.at(site.node), to_hcl(data))
        elif isinstance(site.node, Object) and isinstance(name, str):
            for item in (unnamed, data):
                yield Place(site), SetKey(site.at(site.node), (name,), to_hcl(item))


def _outline(value: Value) -> object:
    """Plain data that compares equal across workspaces."""
    data = value.data
    if isinstance(data, ResolvedBlock):
        nested = {name: [_outline(Value(b)) for b in data.nested(name)] for name in data.block_types()}
        return {name: _outline(data[name]) for name in data.attribute_names()} | nested
    if isinstance(data, dict):
        return {key: _outline(item) for key, item in data.items()}
    if isinstance(data, list):
        return [_outline(item) for item in data]
    return data if value.known else ("unknown", value.why_unknown)


def item_edits(
    context: Context, change: AttributeChange, desired: DesiredValue, agrees: Agrees
) -> tuple[Edit, ...]:
    """Empty if the list is of neither kind, or if no edit of its items will do. Raises Refusal."""
    if not isinstance(change.live, list) or not isinstance(change.planned, list):
        return ()
    return _List(context, change, desired, agrees).edits(change.live, change.planned)


class _List:
    def __init__(
        self, context: Context, change: AttributeChange, desired: DesiredValue, agrees: Agrees
    ) -> None:
        self._definitions, self._desired, self._agrees = context.definitions, desired, agrees
        self._value = desired.instance.at(desired.path)
        # The live items that the code lacks, and the code's items that are not live.
        self._missing, added = change.removed_items, change.added_items
        self._surplus = [item for item in self._value.elements() if any(holds(item, data) for data in added)]
        self._only_grows = not added
        self._order = item_order(self._value, change)
        sites = dict.fromkeys(part.literal for part in self._value.parts(elements=False))
        self._parts = [s.at(s.node) for s in sites if s and isinstance(s.node, Tuple) and not is_foreign(s)]

    def edits(self, live: list[PlanValue], planned: list[PlanValue]) -> tuple[Edit, ...]:
        value, desired = self._value, self._desired
        if value.is_sensitive:
            return ()
        if self._order and desired.ordered and (site := _collection(value)) and isinstance(site.node, Tuple):
            edits = (Reorder(site.at(site.node), tuple(self._order)),)
            self._definitions.vet(Place(site), edits, self._serves, live_in=desired.instance)
            return edits
        if not all(item.known for item in value.elements()):
            if self._only_grows and (not desired.ordered or live[: len(planned)] == planned):
                return self._definitions.extend(value, self._missing, self._serves, live_in=desired.instance)
            raise Refusal("some of its items are unknown, so it can only gain items at its end")
        if self._missing and not all(map(self._is_plain, self._surplus)):
            return (self._at_origin_of_item(),)
        return self._in_parts() if value.literal is None else ()

    def _is_plain(self, item: Value) -> bool:
        site = item.literal
        return site is not None and any(site.node in part.node.items for part in self._parts)

    def _at_origin_of_item(self) -> Edit:
        if len(self._missing) == len(self._surplus) == 1:
            item, data = self._surplus[0], self._missing[0]
            edit = self._definitions.set(item, data, self._serves, live_in=self._desired.instance)
            if self._arrives((edit,)):
                return edit
        raise Refusal("rewriting it would replace references with plain values")

    def _in_parts(self) -> tuple[Edit, ...]:
        refusals = []
        for edits in filter(self._arrives, self._attempts()):
            try:
                for part in dict.fromkeys(edit.target for edit in edits):
                    self._definitions.vet(Place(part), edits, self._serves, live_in=self._desired.instance)
            except Refusal as refusal:
                refusals.append(refusal)
            else:
                return edits
        if refusals:
            raise refusals[0]
        return ()

    def _attempts(self) -> Iterator[tuple[Append | RemoveItem, ...]]:
        """Surplus items go from wherever they are written, and each part in turn is offered the new ones."""
        origins = {item.origin for item in self._surplus}
        removals = [
            RemoveItem(part, index)
            for part in self._parts
            for index, item in enumerate(part.node.items)
            if part.at(item) in origins
        ]
        if self._missing:
            for part in self._parts:
                yield (*(Append(part, to_hcl(data)) for data in self._missing), *removals)
        elif removals:
            yield tuple(removals)

    def _arrives(self, edits: tuple[Edit, ...]) -> bool:
        return self._definitions.achieves(edits, self._desired.is_met_in)

    def _serves(self, consumer: Consumer) -> bool:
        keys = self._desired.instance.locate(self._desired.path)[1][1:]
        if consumer.body.disabled:
            return (
                consumer.instance.type == self._desired.instance.type and consumer.name in self._desired.path
            )
        return self._agrees(consumer.instance, (*consumer.path, *keys))
