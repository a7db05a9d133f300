"""The changes that tfmend does not make."""

from collections.abc import Sequence
from dataclasses import dataclass

from codemod.edit import Remove, RemoveIgnored
from codemod.rules.finding import listed
from codemod.rules.rows.blocks.task import BlockAction, BlockTask, Draft, MemberAction, Names
from codemod.syntax import Attribute, is_null


@dataclass(frozen=True, slots=True)
class ReportMembers(BlockAction):
    """The row's `problem` says what to do where one of them is used."""

    names: tuple[Names, ...]
    # It holds nothing back.
    is_note: bool = False
    # A block that sets one of these is left.
    unless: tuple[str, ...] = ()

    @property
    def members(self) -> Sequence[Names]:
        return self.names

    def __str__(self) -> str:
        return ""

    def draft(self, task: BlockTask, draft: Draft) -> None:
        if any(map(task.block.attribute, self.unless)):
            return
        places = []
        for names in self.names:
            if not names:
                places.append("")
            elif uses := task.uses(names):
                unset = [
                    site
                    for site in uses.written
                    if isinstance(site.node, Attribute) and is_null(site.node.value)
                ]
                places += [
                    site.place for site in (*uses.written, *uses.found, *uses.shared) if site not in unset
                ]
                if not self.is_note:
                    draft.edits += [
                        *map(Remove, unset),
                        *(RemoveIgnored(site, uses.path) for site in uses.ignored_in),
                    ]
        if places:
            draft.edits.clear()
            (draft.notes if self.is_note else draft.doubts).append(
                f"See {listed(places)}." if self.names[0] else ""
            )


@dataclass(frozen=True, slots=True)
class RequireBlock(MemberAction):
    """A block is required now, and only a person knows what it must say."""

    def __str__(self) -> str:
        return f"A {'.'.join(self.path)} block is required now."

    def draft(self, task: BlockTask, draft: Draft) -> None:
        lacking = (holder for holder in task.in_force(self.path[:-1]) if not holder.has(self.path[-1]))
        draft.doubts += [f"The block at {holder.outer.place} has none." for holder in lacking]


@dataclass(frozen=True, slots=True)
class Unaffected(MemberAction):
    """The schema differs, and no code has to. The row's `problem` says why."""

    def __str__(self) -> str:
        return ""

    def draft(self, task: BlockTask, draft: Draft) -> None:
        """There is nothing to do."""
