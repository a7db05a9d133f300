"""What an action on a block is given, and what it must provide."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import ClassVar

from codemod.edit import Edit
from codemod.rules.context import Context
from codemod.rules.finding import Refusal
from codemod.rules.rows.row import Row
from codemod.rules.upgrades import Need, UpgradeItem
from codemod.syntax import Attribute, AttributePath, Block, Expression, Node, Site
from codemod.terraform import Declaration, Instance, Layers, ResolvedBlock, Value
from codemod.terraform.analysis.attribute_references import References
from codemod.terraform.analysis.readers import is_library

# A path without indexes, which stands for every block on the way.
Names = tuple[str, ...]


def indexed(names: Names) -> AttributePath:
    return tuple(step for name in names for step in (name, 0))[:-1]


class RowSearch:
    """What all the rows share in one pass over a project."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self.mentions = cache(lambda name: name.encode() in self._text)
        self.answered: set[tuple[Row, References]] = set()

    @cached_property
    def _text(self) -> bytes:
        workspace = self.context.workspace
        tests = (workspace.document(path) for paths in workspace.project.tests.values() for path in paths)
        documents = [*(each for module in workspace.modules() for each in module.documents), *tests]
        return b"\n".join(document.data for document in documents if document)


@dataclass(frozen=True, slots=True)
class WrittenBlock:
    """A block at some depth of a declaration, as one file has it."""

    context: Context
    declaration: Declaration
    names: Names
    # The block itself, and the one that holds its arguments: they differ for a `dynamic` block.
    outer: Site[Block]
    site: Site[Block]

    @property
    def for_each(self) -> Site[Expression] | None:
        return Layers([self.outer]).expression("for_each") if self.outer != self.site else None

    def attribute(self, name: str) -> Site[Attribute] | None:
        return Layers([self.site]).attribute(name)

    def expression(self, name: str) -> Site[Expression] | None:
        return Layers([self.site]).expression(name)

    def nested(self, name: str) -> list[WrittenBlock]:
        return [
            WrittenBlock(self.context, self.declaration, (*self.names, name), outer, outer.at(content))
            for outer in Layers([self.site]).block_sites(name)
            for content in outer.node.contents
        ]

    def within(self, names: Sequence[str]) -> list[WrittenBlock]:
        """The blocks at a path below it."""
        found = [self]
        for name in names:
            found = [inner for outer in found for inner in outer.nested(name)]
        return found

    @property
    def layers(self) -> Layers:
        """With the overrides, which merge only at the top."""
        return Layers([self.site]) if self.names else self.declaration

    def has(self, name: str) -> bool:
        """The name may be a dotted path."""
        first, _, rest = name.partition(".")
        if rest:
            return any(each.has(rest) for each in self.nested(first))
        return self.layers.has(name)

    @property
    def instances(self) -> Sequence[Instance]:
        return self.context.workspace.resource(self.declaration).instances

    @property
    def is_open(self) -> bool:
        """Whether it may have instances that the files do not show."""
        workspace = self.context.workspace
        if is_library(workspace, self.declaration.module) or not self.instances:
            return True
        return any(each.scope.config.library for each in self.instances)

    def resolved(self) -> list[ResolvedBlock]:
        found: list[ResolvedBlock] = list(self.instances)
        for name in self.names:
            found = [inner for outer in found for inner in outer.nested(name)]
        return [each for each in found if self.site in each.sites]

    def values(self, site: Site[Expression]) -> list[Value]:
        """All that an expression in it is seen to give."""
        return [option for each in self.resolved() for option in each.evaluate(site).options()]


def written_blocks(context: Context, declaration: Declaration, names: Names) -> list[WrittenBlock]:
    """Those in override files too."""
    tops = (WrittenBlock(context, declaration, (), site, site) for site in declaration.sites)
    return [each for top in tops for each in top.within(names)]


@dataclass(eq=False, slots=True)
class Draft:
    """The edits for one block so far, and what stands against them."""

    edits: list[Edit] = field(default_factory=list)
    # Sentences. With a doubt, the edits are valid but may change something or leave something broken.
    doubts: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    states_default: bool = False


@dataclass(frozen=True, slots=True)
class BlockTask:
    """What an action is to do in one block."""

    search: RowSearch
    row: Row
    block: Declaration

    @property
    def context(self) -> Context:
        return self.search.context

    def written(self, names: Names) -> list[WrittenBlock]:
        return written_blocks(self.context, self.block, names)

    def in_force(self, names: Names) -> list[WrittenBlock]:
        """The blocks at a path that no override replaces."""
        if not names:
            return self.written(names)[:1]
        tops = self.block.block_sites(names[0])
        return [each for each in self.written(names) if any(top.holds(each.site) for top in tops)]

    def uses(self, names: Names) -> References | None:
        """None if no file has the name, or if a block that shares a reference has answered for this one."""
        if not self.search.mentions(names[-1]):
            return None
        references = self.context.references(self.block, indexed(names))
        if (self.row, references) in self.search.answered:
            return None
        self.search.answered.add((self.row, references))
        return references

    def holders(self, references: References, names: Names) -> list[WrittenBlock]:
        """The blocks at a path, in all the declarations that must change together."""
        return [each for block in references.blocks for each in written_blocks(self.context, block, names)]


class BlockAction(ABC):
    """An action on the text of a block, and on whatever names the same attribute elsewhere."""

    # It says the same in other words, so the resource stays as it is.
    respells: ClassVar[bool] = False

    @property
    @abstractmethod
    def members(self) -> Sequence[Names]:
        """What it answers for. The empty path is the type itself."""

    @property
    def successors(self) -> Sequence[Names]:
        """What the edited code needs of the provider."""
        return ()

    @abstractmethod
    def __str__(self) -> str:
        """What has changed, as a sentence."""

    @abstractmethod
    def draft(self, task: BlockTask, draft: Draft) -> None:
        """Fills in the draft, which stays empty if there is nothing to do. Raises Refusal."""

    def item(self, task: BlockTask) -> UpgradeItem | None:
        draft, row = Draft(), task.row
        try:
            self.draft(task, draft)
        except Refusal as refusal:
            draft = Draft(doubts=[f"Change it by hand: {refusal}."])
        if not (draft.edits or draft.doubts or draft.notes):
            return None
        need = Need.BLOCKER if draft.doubts else Need.NOTE if draft.notes or row.advice else Need.EDIT
        sentences = [row.problem or str(self), *draft.doubts[:3], *draft.notes[:3], row.advice]
        message = " ".join(dict.fromkeys(filter(None, sentences)))
        subject = row.subject or ".".join(self.members[0])
        edits = tuple(dict.fromkeys(draft.edits))
        return UpgradeItem(
            task.block, subject, message, edits, need, row.since, draft.states_default, self.members[0]
        )


@dataclass(frozen=True, slots=True)
class MemberAction(BlockAction):
    """An action on the argument or the nested block at one path."""

    path: Names

    @property
    def members(self) -> Sequence[Names]:
        return [self.path]


class InPlaceAction(MemberAction):
    """The member keeps its name."""

    @property
    def successors(self) -> Sequence[Names]:
        return [self.path]


def enclosing(site: Site[Node]) -> list[Node]:
    """The nodes around one, innermost first."""
    document, start, end, found = site.document, site.node.start, site.node.end, []
    entry = next(each for each in document.outline if each.start <= start < each.end)
    node: Node | None = document.item(entry)
    while node is not None and site.at(node) != site:
        found.append(node)
        node = next((child for child in node.children if child.start <= start and end <= child.end), None)
    return found[::-1]
