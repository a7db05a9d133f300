"""Values that the provider no longer accepts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from codemod.edit import Edit, Remove, Replace
from codemod.rules.finding import Refusal, listed
from codemod.rules.live_values import DesiredValue, set_value
from codemod.rules.rows.blocks.defaults import ignore_live
from codemod.rules.rows.blocks.nulls import constant
from codemod.rules.rows.blocks.task import BlockTask, Draft, InPlaceAction, WrittenBlock, indexed
from codemod.syntax import AttributePath, Conditional, Expression, Node, Site, quote, to_hcl
from codemod.terraform import Instance, Value


@dataclass(frozen=True, slots=True)
class ReplaceValues(InPlaceAction):
    # For each refused value its successor, if it has one. An empty one means that the argument is left out.
    instead: Mapping[str, str | None] = field(hash=False)
    # The successors mean what the old values did.
    is_same: bool = False
    # A successor would upgrade the service for good, so it is written beside an ignore.
    is_ignored: bool = False

    def __str__(self) -> str:
        return f"{'.'.join(self.path)} no longer accepts {listed(map(quote, self.instead))}."

    def draft(self, task: BlockTask, draft: Draft) -> None:
        for holder in task.written(self.path[:-1]):
            if not (site := holder.expression(self.path[-1])):
                continue
            literals = [
                (each, old) for each in _arms(site) if (old := self._refused(constant(each.node))) is not None
            ]
            for literal, old in literals:
                attribute = holder.attribute(self.path[-1])
                if self._weigh(task, draft, literal, old):
                    new = self.instead[old]
                    is_whole = attribute and literal == site and not new
                    draft.edits.append(
                        Remove(attribute)
                        if attribute and is_whole
                        else Replace(literal, quote(new) if new else "null")
                    )
            if not literals and not constant(site.node):
                self._at_definitions(task, draft, holder, site)
        if self.is_ignored and draft.edits:
            note = "--unsafe-fixes writes it for new resources, and ignores it, so that this one stays."
            ignore_live(task, draft, indexed(self.path), note)

    def _refused(self, value: Value | None) -> str | None:
        data = value.data if value else None
        text = to_hcl(data) if isinstance(data, int | float) and not isinstance(data, bool) else data
        return text if isinstance(text, str) and text in self.instead else None

    def _weigh(self, task: BlockTask, draft: Draft, site: Site[Node], old: str) -> bool:
        """Whether there is a successor."""
        new = self.instead[old]
        if new is None:
            draft.doubts.append(f"{site.place} gives {quote(old)}.")
        elif not (self.is_same or task.block.ignored.covers(indexed(self.path))):
            draft.doubts.append(
                f"Changing {quote(old)} at {site.place} to {quote(new)} changes the resource."
            )
        return new is not None

    def _at_definitions(
        self, task: BlockTask, draft: Draft, holder: WrittenBlock, site: Site[Expression]
    ) -> None:
        for block in holder.resolved():
            path = (*block.path, self.path[-1])
            for value in block.evaluate(site).options():
                old = self._refused(value)
                if old is not None and self._weigh(task, draft, value.literal or site, old):
                    try:
                        draft.edits += self._set(task, block.instance, path, old)
                    except Refusal as refusal:
                        draft.doubts.append(
                            f"Change {quote(old)} at {(value.literal or site).place} by hand: {refusal}."
                        )

    def _set(self, task: BlockTask, instance: Instance, path: AttributePath, old: str) -> Sequence[Edit]:
        def agrees(other: Instance, at: AttributePath) -> bool:
            return other.type in task.row.types and at[-1] == path[-1] and self._refused(other.at(at)) == old

        result = set_value(task.context, DesiredValue(instance, path, self.instead[old] or None), agrees)
        if any(not agrees(other, path) for other in result.others):
            raise Refusal("the block has other instances, with other values")
        return result.edits


def _arms(site: Site[Expression]) -> list[Site[Expression]]:
    if not isinstance(site.node, Conditional):
        return [site]
    return [*_arms(site.at(site.node.when_true)), *_arms(site.at(site.node.when_false))]
