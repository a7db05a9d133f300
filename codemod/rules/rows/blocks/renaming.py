"""Gives an argument, an attribute or a block its new name, and its value the new form."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from codemod.edit import Remove, RemoveIgnored, Rename, RenameIgnored, Replace, code_of, operand
from codemod.rules.finding import Refusal
from codemod.rules.rows.blocks.conversions import Conversion, ToWords, operand_of_conditional
from codemod.rules.rows.blocks.nulls import constant, is_never_null
from codemod.rules.rows.blocks.readers import UNCHANGED, follow
from codemod.rules.rows.blocks.switches import Switch
from codemod.rules.rows.blocks.task import BlockTask, Draft, MemberAction, Names, WrittenBlock, indexed
from codemod.syntax import Attribute, Conditional, Site, is_null
from codemod.terraform.analysis.attribute_references import References


@dataclass(frozen=True, slots=True)
class RenameMember(MemberAction):
    new: str
    conversion: Conversion | None = None
    # The old value, as code in which `{}` is the new one. By default the conversion says.
    reads: str = ""
    # For a block: the old and new names of its own members, those that it loses, and one that turns it off.
    inner: tuple[tuple[str, str], ...] = ()
    dropped: tuple[str, ...] = ()
    switch: Switch | None = None
    # Other old names with the same successor. Beside one of them, null must stay null, for that to count.
    fellows: tuple[str, ...] = ()

    respells = True

    @property
    def successors(self) -> Sequence[Names]:
        new = (*self.path[:-1], self.new)
        return [new, *((*new, name) for _, name in self.inner)]

    def __str__(self) -> str:
        form = ", which takes another form of value" if self.conversion or self.reads else ""
        return f"{'.'.join(self.path)} becomes {self.new}{form}."

    def draft(self, task: BlockTask, draft: Draft) -> None:
        if not (uses := task.uses(self.path)):
            return
        for holder in task.holders(uses, self.path[:-1]):
            if attribute := holder.attribute(self.path[-1]):
                if self.inner or self.switch:
                    raise Refusal(f"{attribute.place} gives the blocks as one value")
                conversion = self.conversion
                if isinstance(conversion, ToWords) and any(map(holder.has, self.fellows)):
                    conversion = replace(conversion, unset=None)
                rename_argument(draft, holder, attribute, self.new, conversion)
            for block in holder.nested(self.path[-1]):
                self._rename_block(draft, block)
        self._follow_members(task, draft)
        reads = self.reads or (self.conversion.reads if self.conversion else UNCHANGED)
        follow(draft, uses, self.new, reads, self.conversion)
        self._move_ignores(task, draft, uses)

    def _move_ignores(self, task: BlockTask, draft: Draft, uses: References) -> None:
        """Code that has only the new blocks ignores the old ones as an echo, and still manages them."""
        holders = task.holders(uses, self.path[:-1])
        for site in uses.ignored_in:
            own = [each for each in holders if site in each.declaration.sites]
            if any(map(self._makes_new_block, own)) and not any(each.has(self.path[-1]) for each in own):
                draft.edits.append(RemoveIgnored(site, uses.path))
            else:
                draft.edits.append(RenameIgnored(site, uses.path, indexed(self.successors[0])))

    def _makes_new_block(self, holder: WrittenBlock) -> bool:
        if any(not each.for_each for each in holder.nested(self.new)):
            return True
        blocks = () if holder.is_open else holder.resolved()
        return bool(blocks) and all(any(inner.certain for inner in each.nested(self.new)) for each in blocks)

    def _rename_block(self, draft: Draft, block: WrittenBlock) -> None:
        if self.switch and not self.switch.fold(draft, block):
            return
        for old, new in self.inner:
            members = [block.attribute(old), *(each.outer for each in block.nested(old))]
            draft.edits += [Rename(member, new) for member in members if member]
        for name in self.dropped:
            members = [block.attribute(name), *(each.outer for each in block.nested(name))]
            draft.edits += [Remove(member) for member in members if member]
            if any(members):
                draft.notes.append(f"{self.new} has no {name}, so that is removed.")
        draft.edits.append(Rename(block.outer, self.new))

    def _follow_members(self, task: BlockTask, draft: Draft) -> None:
        for old, new in self.inner:
            if uses := task.uses((*self.path, old)):
                follow(draft, uses, new)
                move_ignores(draft, uses, (*self.path, new))
        for name in (*self.dropped, *([self.switch.name] if self.switch else [])):
            if uses := task.uses((*self.path, name)):
                draft.doubts += [f"{site.place} reads {name}, which {self.new} lacks." for site in uses.found]
                draft.edits += [RemoveIgnored(site, uses.path) for site in uses.ignored_in]


def move_ignores(draft: Draft, uses: References, new: Names) -> None:
    draft.edits += [RenameIgnored(site, uses.path, indexed(new)) for site in uses.ignored_in]


def rename_argument(
    draft: Draft, holder: WrittenBlock, old: Site[Attribute], name: str, conversion: Conversion | None
) -> None:
    value = old.at(old.node.value)
    if (present := holder.attribute(name)) and not is_null(present.node.value):
        merge_into(draft, holder, present, holder, old, conversion)
        return
    if present:
        draft.edits.append(Remove(present))
    if conversion and (code := conversion.code(holder, value)) != value.text:
        draft.edits.append(Replace(value, code))
    draft.edits.append(Rename(old, name))


def merge_into(
    draft: Draft,
    holder: WrittenBlock,
    new: Site[Attribute],
    old_holder: WrittenBlock,
    old: Site[Attribute],
    conversion: Conversion | None,
) -> None:
    """Both names are written, as in a module that serves either. The new one wins where it has a value."""
    kept, value = new.at(new.node.value), old.at(old.node.value)
    code = conversion.code(old_holder, value) if conversion else code_of(value)
    draft.edits.append(Remove(old))
    if is_null(value.node) or code == code_of(kept):
        return
    choice = kept.node
    if (
        isinstance(choice, Conditional)
        and is_null(choice.when_true)
        and is_never_null(holder, kept.at(choice.when_false))
    ):
        draft.edits.append(Replace(kept.at(choice.when_true), operand_of_conditional(code)))
    elif not is_never_null(holder, kept):
        first = operand(code_of(kept))
        draft.edits.append(Replace(kept, f"{first} != null ? {first} : {operand_of_conditional(code)}"))
    elif not all(each.is_null for each in old_holder.values(value)) or constant(value.node):
        draft.doubts.append(
            f"{new.place} sets {new.node.name} too, to another value. The edit keeps that one."
        )
