"""Arguments become blocks, blocks become arguments, and either moves to another block."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from codemod.edit import (
    AttributeToBlock,
    BlockToAttribute,
    InsertBlock,
    Remove,
    RemoveIgnored,
    RenameIgnored,
    SetAttribute,
    Surround,
    code_of,
    new_block,
    new_dynamic_block,
    operand,
)
from codemod.plan import PlanValue
from codemod.rules.finding import Refusal, listed
from codemod.rules.rows.blocks.conversions import Conversion
from codemod.rules.rows.blocks.nulls import is_never_null, or_else
from codemod.rules.rows.blocks.readers import follow, rewritten, warn_of_the_rest
from codemod.rules.rows.blocks.removal import drop_readers
from codemod.rules.rows.blocks.renaming import merge_into, move_ignores
from codemod.rules.rows.blocks.switches import Switch
from codemod.rules.rows.blocks.task import (
    BlockAction,
    BlockTask,
    Draft,
    MemberAction,
    Names,
    WrittenBlock,
    indexed,
)
from codemod.syntax import Attribute, Call, Expression, Site, Tuple, is_null, to_hcl


@dataclass(frozen=True, slots=True)
class ListToBlocks(MemberAction):
    """Each item of a list becomes a block that has it as one argument."""

    new: str
    argument: str
    was_a_set: bool = False

    respells = True

    @property
    def successors(self) -> Sequence[Names]:
        return [(*self.path[:-1], self.new, self.argument)]

    def __str__(self) -> str:
        return f"Each item of {'.'.join(self.path)} becomes a {self.new} block."

    def draft(self, task: BlockTask, draft: Draft) -> None:
        if not (uses := task.uses(self.path)):
            return
        for holder in task.holders(uses, self.path[:-1]):
            if not (attribute := holder.attribute(self.path[-1])):
                continue
            value = attribute.at(attribute.node.value)
            if holder.attribute(self.new) or holder.nested(self.new):
                raise Refusal(f"the block at {holder.outer.place} has both {self.path[-1]} and {self.new}")
            is_override = not holder.names and holder.site != holder.declaration.site
            if is_override and not (isinstance(value.node, Tuple) and value.node.items):
                draft.doubts.append(f"An override that makes no block, as {value.place} may, overrides none.")
            if self.was_a_set and _may_repeat(holder, value):
                draft.edits.append(Surround(value, "distinct(", ")"))
            nullable = not is_never_null(holder, value)
            draft.edits.append(AttributeToBlock(attribute, self.new, self.argument, True, nullable=nullable))
        items = f"{{}}[*].{self.argument}"
        follow(draft, uses, self.new, f"toset({items})" if self.was_a_set else items)
        move_ignores(draft, uses, self.successors[0][:-1])


def _may_repeat(holder: WrittenBlock, site: Site[Expression]) -> bool:
    if isinstance(site.node, Call) and site.node.name in ("concat", "flatten"):
        return True
    lists = [value.strings for value in holder.values(site)]
    return (
        None not in lists
        and is_never_null(holder, site)
        and any(len(set(each or ())) < len(each or ()) for each in lists)
    )


@dataclass(frozen=True, slots=True)
class BlockToArgument(MemberAction):
    """A block gives way to the value of its one argument."""

    new: str
    argument: str
    unset: PlanValue = field(hash=False)
    switch: Switch | None = None

    respells = True

    @property
    def successors(self) -> Sequence[Names]:
        return [(*self.path[:-1], self.new)]

    def __str__(self) -> str:
        return f"The block {'.'.join(self.path)} becomes the argument {self.new}."

    def draft(self, task: BlockTask, draft: Draft) -> None:
        if not (uses := task.uses(self.path)):
            return
        for holder in task.holders(uses, self.path[:-1]):
            if attribute := holder.attribute(self.path[-1]):
                raise Refusal(f"{attribute.place} gives the block as a value")
            blocks = holder.nested(self.path[-1])
            kept = [block for block in blocks if not self.switch or self.switch.fold(draft, block)]
            for block in kept:
                own = block.expression(self.argument)
                code = or_else(block, own, self.unset) if own else to_hcl(self.unset)
                if own is None or code != code_of(own):
                    draft.edits.append(SetAttribute(block.site, self.argument, code))
            if kept:
                draft.edits.append(BlockToAttribute(holder.site, self.path[-1], self.new, self.argument))
        for site in uses.ignored_in:
            draft.edits.append(
                RenameIgnored(site, indexed((*self.path, self.argument)), indexed(self.successors[0]))
            )
            draft.edits += (
                [RemoveIgnored(site, indexed((*self.path, self.switch.name)))] if self.switch else []
            )
        move_ignores(draft, uses, self.successors[0])
        switch = f", {self.switch.name} = coalesce({{}}, 0) > 0" if self.switch else ""
        follow(draft, uses, self.new, f"[{{ {self.argument} = {{}}{switch} }}]")


@dataclass(frozen=True, slots=True)
class NestMembers(BlockAction):
    """Arguments or blocks move into a block beside them."""

    parent: Names
    block: str
    # Their old and new names. The first decides whether the block is there.
    moved: tuple[tuple[str, str], ...]
    # The block is written even where they are all null.
    is_required: bool = False
    # An empty list, like null, asks for no block.
    is_list: bool = False

    respells = True

    @property
    def members(self) -> Sequence[Names]:
        return [(*self.parent, old) for old, _ in self.moved]

    @property
    def successors(self) -> Sequence[Names]:
        return [(*self.parent, self.block, new) for _, new in self.moved]

    def __str__(self) -> str:
        return f"The block {self.block} now holds {listed(map('.'.join, self.members))}."

    def draft(self, task: BlockTask, draft: Draft) -> None:
        for (old, new), successor in zip(self.moved, self.successors, strict=True):
            if uses := task.uses((*self.parent, old)):
                reads = f"try({{}}[0].{new}, {'[]' if self.is_list else 'null'})"
                draft.edits += [rewritten(site, old, self.block, reads) for site in uses.found]
                warn_of_the_rest(draft, uses)
                # Terraform ignores nothing within a block that the code may lack.
                is_alone = len(self.moved) == 1 and not task.written(successor[:-1])
                move_ignores(draft, uses, successor[:-1] if is_alone else successor)
        for holder in task.written(self.parent):
            self._move(draft, holder)

    def _move(self, draft: Draft, holder: WrittenBlock) -> None:
        arguments = {new: site for old, new in self.moved if (site := holder.attribute(old))}
        blocks = [block.outer for old, _ in self.moved for block in holder.nested(old)]
        if not arguments and not blocks:
            return
        targets = holder.nested(self.block)
        if (
            len(targets) > 1
            or (not targets and holder.has(self.block))
            or holder.site not in (holder.declaration.site, holder.site if holder.names else None)
        ):
            raise Refusal(f"it is not clear which {self.block} block is in force at {holder.outer.place}")
        draft.edits += [Remove(site) for site in arguments.values() if is_null(site.node.value)]
        arguments = {new: site for new, site in arguments.items() if not is_null(site.node.value)}
        codes = {new: code_of(site.at(site.node.value)) for new, site in arguments.items()}
        if not targets or targets[0].for_each:
            self._create(draft, holder, arguments, [codes, *map(code_of, blocks)], targets)
        for new, site in arguments.items():
            if targets and (present := targets[0].attribute(new)):
                merge_into(draft, targets[0], present, holder, site, None)
            else:
                draft.edits += [Remove(site), *(SetAttribute(each.site, new, codes[new]) for each in targets)]
        for block in blocks:
            draft.edits += [Remove(block), *(InsertBlock(each.site, code_of(block)) for each in targets)]

    def _create(
        self,
        draft: Draft,
        holder: WrittenBlock,
        arguments: Mapping[str, Site[Attribute]],
        content: Sequence[str | Mapping[str, str]],
        others: Sequence[WrittenBlock],
    ) -> None:
        """The new block is there where it has something to say, and no other is."""
        tests = [f"length({code_of(each.for_each)}) == 0" for each in others if each.for_each]
        if arguments and not self.is_required:
            first = next(iter(arguments.values()))
            value = first.at(first.node.value)
            if self.is_list and isinstance(value.node, Tuple) and not value.node.items:
                return
            if self.is_list and not isinstance(value.node, Tuple):
                code = operand(code_of(value))
                tests.append(
                    f"length({code}) > 0"
                    if is_never_null(holder, value)
                    else f"({code} == null ? 0 : length({code})) > 0"
                )
            elif not is_never_null(holder, value):
                tests.append(f"{operand(code_of(value))} != null")
        if any(content):
            for_each = f"{' && '.join(tests)} ? [1] : []"
            code = (
                new_dynamic_block(self.block, for_each, *content)
                if tests
                else new_block(self.block, *content)
            )
            draft.edits.append(InsertBlock(holder.site, code))


@dataclass(frozen=True, slots=True)
class LiftArgument(MemberAction):
    """An argument moves out of its block, to the top of the resource."""

    new: str
    conversion: Conversion

    respells = True

    @property
    def successors(self) -> Sequence[Names]:
        return [(self.new,)]

    def __str__(self) -> str:
        return f"{'.'.join(self.path)} becomes {self.new}, outside the block."

    def draft(self, task: BlockTask, draft: Draft) -> None:
        if not (uses := task.uses(self.path)):
            return
        top = task.written(())[0]
        for holder in task.written(self.path[:-1]):
            if not (attribute := holder.attribute(self.path[-1])):
                continue
            if holder.for_each or holder not in task.in_force(self.path[:-1]):
                raise Refusal(f"the block at {holder.outer.place} is dynamic or overridden")
            if present := top.attribute(self.new):
                merge_into(draft, top, present, holder, attribute, self.conversion)
            else:
                code = self.conversion.code(holder, attribute.at(attribute.node.value))
                draft.edits += [Remove(attribute), SetAttribute(top.site, self.new, code)]
        move_ignores(draft, uses, (self.new,))
        drop_readers(draft, uses)
