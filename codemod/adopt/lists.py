"""Lists that cannot be written anew: those that hold references, and those that are put together."""

from collections.abc import Iterator

from codemod.edit import Append, Edit, RemoveItem
from codemod.engine import Context
from codemod.plan import AttributeChange, PlanValue
from codemod.rules.live_values import Agrees, Wish
from codemod.rules.places import Place
from codemod.rules.plain_data import holds
from codemod.rules.refusal import Refusal
from codemod.syntax import Tuple, to_hcl
from codemod.terraform import Consumer, Value, in_model


def item_edits(context: Context, change: AttributeChange, wish: Wish, agrees: Agrees) -> tuple[Edit, ...]:
    """Empty if the list is of neither kind, or if no edit of its items will do. Raises Refusal."""
    if not isinstance(change.live, list) or not isinstance(change.planned, list):
        return ()
    return _List(context, change, wish, agrees).edits(change.live, change.planned)


class _List:
    def __init__(self, context: Context, change: AttributeChange, wish: Wish, agrees: Agrees) -> None:
        self._definitions, self._wish, self._agrees = context.definitions, wish, agrees
        self._value = wish.instance.at(wish.path)
        # The live items that the code lacks, and the code's items that are not live.
        self._missing, added = change.removed_items, change.added_items
        self._surplus = [item for item in self._value.elements() if any(holds(item, data) for data in added)]
        self._only_grows = not added
        sites = dict.fromkeys(part.literal for part in self._value.parts(elements=False))
        self._parts = [s.at(s.node) for s in sites if s and isinstance(s.node, Tuple) and not in_model(s)]

    def edits(self, live: list[PlanValue], planned: list[PlanValue]) -> tuple[Edit, ...]:
        value, wish = self._value, self._wish
        if value.is_sensitive:
            return ()
        if not all(item.known for item in value.elements()):
            if self._only_grows and (not wish.ordered or live[: len(planned)] == planned):
                return self._definitions.extend(value, self._missing, self._serves, live_in=wish.instance)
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
            edit = self._definitions.set(item, data, self._serves, live_in=self._wish.instance)
            if self._arrives((edit,)):
                return edit
        raise Refusal("writing it anew would replace references with plain values")

    def _in_parts(self) -> tuple[Edit, ...]:
        refusals = []
        for edits in filter(self._arrives, self._attempts()):
            try:
                for part in dict.fromkeys(edit.target for edit in edits):
                    self._definitions.vet(Place(part), edits, self._serves, live_in=self._wish.instance)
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
        return self._wish.is_met_in(self._definitions.tried(edits))

    def _serves(self, consumer: Consumer) -> bool:
        keys = self._wish.instance.locate(self._wish.path)[1][1:]
        if consumer.body.disabled:
            return consumer.instance.type == self._wish.instance.type and consumer.name in self._wish.path
        return self._agrees(consumer.instance, (*consumer.path, *keys))
