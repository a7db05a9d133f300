"""What goes with no successor."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from codemod.edit import Remove, RemoveIgnored, Replace
from codemod.plan import PlanValue
from codemod.rules.plain_data import holds
from codemod.rules.rows.blocks.nulls import constant
from codemod.rules.rows.blocks.readers import is_trigger, mocks, warn_of_the_rest
from codemod.rules.rows.blocks.switches import Switch
from codemod.rules.rows.blocks.task import BlockAction, BlockTask, Draft, MemberAction, Names, WrittenBlock
from codemod.syntax import Attribute, GetAttr, Site
from codemod.terraform.analysis.attribute_references import References


@dataclass(frozen=True, slots=True)
class RemoveMember(MemberAction):
    # The values, besides null, that ask for nothing. None stands for all.
    harmless: Sequence[PlanValue] | None = field(default=None, hash=False)
    # The code that a reader gets instead.
    reads: str = ""
    # It can still be read.
    is_read_only: bool = False

    def __str__(self) -> str:
        return f"{'.'.join(self.path)} {'can no longer be set' if self.is_read_only else 'is gone'}."

    def draft(self, task: BlockTask, draft: Draft) -> None:
        if not (uses := task.uses(self.path)):
            return
        for holder in task.holders(uses, self.path[:-1]):
            if attribute := holder.attribute(self.path[-1]):
                draft.edits.append(Remove(attribute))
                self._weigh(draft, holder, attribute)
            for block in holder.nested(self.path[-1]):
                draft.edits.append(Remove(block.outer))
                if self.harmless is not None and (not block.for_each or block.resolved()):
                    draft.doubts.append(f"Removing the block at {block.outer.place} may change the resource.")
                elif self.harmless is not None and block.is_open:
                    draft.notes.append(
                        f"It is removed at {block.outer.place}, so callers can no longer choose it."
                    )
        draft.edits += [RemoveIgnored(site, uses.path) for site in uses.ignored_in]
        if not self.is_read_only:
            drop_readers(draft, uses, self.reads)

    def _weigh(self, draft: Draft, holder: WrittenBlock, attribute: Site[Attribute]) -> None:
        if self.harmless is None:
            return
        literal = constant(attribute.node.value)
        values = [literal] if literal else holder.values(attribute.at(attribute.node.value))
        if not all(each.is_empty or any(holds(each, data) for data in self.harmless) for each in values):
            draft.doubts.append(f"Removing it at {attribute.place} may change the resource.")
        elif not literal and holder.is_open:
            draft.notes.append(f"It is removed at {attribute.place}, so callers can no longer choose it.")


def drop_readers(draft: Draft, uses: References, reads: str = "") -> None:
    name = uses.path[-1]
    for site in uses.found:
        if reads and isinstance(site.node, GetAttr) and not is_trigger(site):
            draft.edits.append(Replace(site.at(site.node), reads))
        else:
            draft.doubts.append(f"{site.place} reads {name}: give it another source.")
    draft.notes += [f"Remove {name} from the mock at {mock.place}." for mock in mocks(uses)]
    warn_of_the_rest(draft, uses)


@dataclass(frozen=True, slots=True)
class FoldSwitch(BlockAction):
    """A block is on whenever it is there, and its switch is gone."""

    block: Names
    switch: Switch
    # The switch stands beside the block, and not in it.
    is_beside: bool = False

    @property
    def members(self) -> Sequence[Names]:
        return [(*self.block[: -1 if self.is_beside else None], self.switch.name)]

    def __str__(self) -> str:
        return f"{'.'.join(self.members[0])} is gone: {self.block[-1]} is on wherever the block is there."

    def draft(self, task: BlockTask, draft: Draft) -> None:
        if not (uses := task.uses(self.members[0])):
            return
        name = self.switch.name
        for parent in task.holders(uses, self.block[:-1]):
            beside = parent.attribute(name) if self.is_beside else None
            for block in parent.nested(self.block[-1]):
                # Without the switch, it may be code that is rewritten already.
                if beside or (not self.is_beside and block.attribute(name)):
                    self.switch.fold(draft, block, parent if beside else None)
            draft.edits += [Remove(beside)] if beside else []
        draft.edits += [RemoveIgnored(site, uses.path) for site in uses.ignored_in]
        drop_readers(draft, uses)
