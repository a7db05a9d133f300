"""Which block of the code a plan means. A plan counts the live blocks, whose order need not be the code's."""

from collections.abc import Mapping
from dataclasses import replace

from codemod.plan import AttributeChange, PlanValue, ResourceChange, holds_hidden
from codemod.rules.evidence.mapping import shown_at
from codemod.rules.plain_data import holds
from codemod.rules.refusal import Refusal
from codemod.syntax import AttributePath
from codemod.terraform import Body, Instance, Value

Shown = Mapping[str, PlanValue]


def placed(instance: Instance, resource: ResourceChange, change: AttributeChange) -> AttributeChange | None:
    """The change with the code's own indexes. None if the block that the plan adds has left the code.

    A block that only the live object has gets the index that it would have in the code. Raises Refusal.
    """
    path: AttributePath = ()
    for depth, step in enumerate(change.path):
        if isinstance(step, int):
            position = _Position(instance, resource, change, path)
            index = position.index() if depth + 1 < len(change.path) else position.whole_index()
            if index is None:
                return None
            step = index
        path = (*path, step)
    return replace(change, path=path, exact_position=True)


def blocks_at(instance: Instance, path: AttributePath) -> list[Value]:
    """The nested blocks of a type, or the objects of a list that stands for them."""
    body, rest = instance.locate(path)
    if len(rest) == 1 and body.block_sites(str(rest[0])):
        return [Value(block) for block in body.nested(str(rest[0]))]
    return instance.at(path).elements()


def fitting(blocks: list[Value], shown: Shown) -> list[int]:
    """The blocks that have the name that is shown or, without one, that contradict nothing."""
    named = [index for index, block in enumerate(blocks) if _is_named(block, shown)]
    if len(named) == 1:
        return named
    return [index for index, block in enumerate(blocks) if not _contradicts(block, shown)]


class _Position:
    """One index on a change's path."""

    def __init__(
        self, instance: Instance, resource: ResourceChange, change: AttributeChange, stem: AttributePath
    ) -> None:
        self._resource, self._change = resource, change
        self._blocks = blocks_at(instance, stem)
        self._path = change.path[: len(stem) + 1]
        member = instance.scope.workspace.knowledge.member(instance.type, stem)
        self._keeps_order = change.exact_position and member is not None and not member.is_set

    def index(self) -> int:
        """Of a block that both sides have."""
        live = shown_at(self._resource, self._path)
        live = live if isinstance(live, dict) else {}
        inside = [change for change in self._resource.changes if change.path[:-1] == self._path]
        planned = live | {str(change.path[-1]): change.planned for change in inside}
        if len(self._blocks) < 2 and not any(_is_named_otherwise(b, live, planned) for b in self._blocks):
            return 0
        # The code may state some of the live values by now.
        unchanged = {name: value for name, value in live.items() if planned[name] == value}
        for shown in (planned, live, unchanged):
            if found := fitting(self._blocks, shown):
                return self._one_of(found)
        raise Refusal(f"no {self._path[-2]} block in the code is the one that the plan shows")

    def whole_index(self) -> int | None:
        live, planned = self._change.live, self._change.planned
        if planned is None:
            return len(self._blocks)
        if live is not None or not isinstance(planned, dict):
            return self.index()
        if not self._blocks or not all(block.known for block in self._blocks):
            return 0
        found = [index for index in fitting(self._blocks, planned) if not self._is_live(index, planned)]
        return self._one_of(found) if found else None

    def _is_live(self, index: int, planned: Shown) -> bool:
        """Whether a block of the code, though it fits a new one, may as well be one that exists."""
        block, siblings = self._blocks[index], shown_at(self._resource, self._path[:-1])
        if _is_named(block, planned) or not isinstance(siblings, list):
            return False
        gone = [change.live for change in self._resource.changes if change.path[:-1] == self._path[:-1]]
        kept = [live for live in siblings if isinstance(live, dict) and live not in gone]
        return any(not _contradicts(block, live) for live in kept) and not holds(block, dict(planned))

    def _one_of(self, found: list[int]) -> int:
        index = self._path[-1]
        if self._keeps_order and isinstance(index, int) and index in found:
            return index
        if len(found) > 1:
            raise Refusal(f"the plan does not tell which {self._path[-2]} block it means")
        return found[0]


def _members(block: Value) -> dict[str, Value]:
    if isinstance(block.data, Body):
        return {name: block.data[name] for name in block.data.attribute_names()}
    return block.data if isinstance(block.data, dict) else {}


def _name(block: Value) -> str | None:
    return _members(block).get("name", Value(None)).string


def _is_named(block: Value, shown: Shown) -> bool:
    own = _name(block)
    return own is not None and own == shown.get("name")


def _is_named_otherwise(block: Value, live: Shown, planned: Shown) -> bool:
    own, names = _name(block), [side.get("name") for side in (live, planned)]
    return own is not None and all(isinstance(name, str) and name != own for name in names)


def _contradicts(block: Value, shown: Shown) -> bool:
    """Plan text hides unchanged arguments, so only what it shows can tell."""
    for name, value in _members(block).items():
        other = shown.get(name)
        comparable = isinstance(value.data, bool | int | float | str) and not holds_hidden(other)
        if comparable and other not in (None, "") and not holds(value, other):
            return True
    return False
