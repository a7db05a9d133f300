"""Which part of the original tree an edit has to see. The rest of its piece may be folded away."""

from bisect import bisect_right
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import takewhile
from operator import attrgetter

from codemod.edit import intents
from codemod.edit.cutting import Cut
from codemod.syntax import (
    Attribute,
    Block,
    Document,
    Entry,
    Node,
    Object,
    ObjectItem,
    Parenthesized,
    Site,
    Template,
    Tuple,
)

Item = Node | Entry
# From a top-level item down to a node. The empty path stands for the top level.
NodePath = tuple[Node, ...]


@dataclass(frozen=True, slots=True)
class Focus:
    """An edit sees the node at the end of `path`, and the first and last lines of those around it."""

    path: NodePath
    # If given, the node's items are all seen, but only these have to be seen whole.
    opens: Callable[[Item], bool] | None = None
    # Runs of those items, by index, that it need not see at all.
    skips: Sequence[range] = ()
    # If given, the edit adds an item to the end: it needs the last items, and to know if this one is there.
    adds: intents.Append | str | None = None
    # Whether the original tree may cease to describe the node.
    rebuilds: bool = True

    @property
    def node(self) -> Node | None:
        return self.path[-1] if self.path else None


def focus_of(cut: Cut, edit: intents.Edit) -> Focus:
    if not isinstance(edit.target, Site):
        return _on_document(cut, edit)
    node = edit.target.node
    path = path_to(cut, node)
    if not path or not is_same(path[-1], node):
        return Focus(path)
    match edit:
        case intents.SetAttribute(name=name):
            return _on_keys(cut, path, (name,))
        case intents.SetKey(keys=keys) if keys:
            return _on_keys(cut, path, keys)
        case intents.Append() if isinstance(node, Tuple):
            return Focus(path, adds=edit, rebuilds=False)
        case intents.IgnoreChanges() if isinstance(node, Block):
            return _on_lifecycle(path, node)
        case intents.InsertBlock(code=code) if isinstance(node, Block):
            return Focus(path, lambda item: _is_named_in(item, code), _attribute_runs(node, code))
        case intents.InsertAfter(code=code):
            return Focus(path[:-1], opens=lambda item: item.start == node.start or _is_named_in(item, code))
        case intents.Remove():
            return Focus(path[:-1], opens=lambda item: item.start == node.start)
    is_key = len(path) > 2 and isinstance(path[-2], ObjectItem) and path[-2].start == node.start
    return Focus(path[:-2] if is_key else path)


def path_to(cut: Cut, target: Node) -> NodePath:
    """It ends early at a template, since nothing within one is folded."""
    entry = item_at(cut.items, target.start)
    path: list[Node] = [] if entry is None else [cut.document.item(cut.items[entry])]
    while path and not is_same(path[-1], target) and not isinstance(path[-1], Template):
        inner = _inner(path[-1], target.start)
        index = item_at(inner, target.start)
        if index is None:
            break
        path.append(inner[index])
    return tuple(path)


def is_same(first: Node, second: Node) -> bool:
    return first.start == second.start and first.end == second.end and type(first) is type(second)


def item_at(items: Sequence[Item], offset: int) -> int | None:
    index = bisect_right(items, offset, key=attrgetter("start")) - 1
    return index if index >= 0 and offset < items[index].end else None


@lru_cache(maxsize=8)
def members(holder: Block | Object | Document) -> Mapping[str, Item]:
    """The item that each name leads to: the first of a block, and the last of an object or a file."""
    if isinstance(holder, Document):
        return {entry.type: entry for entry in holder.outline if not entry.labels}
    if isinstance(holder, Object):
        return {name: item for item in holder.items if (name := item.name) is not None}
    return {kind_of(item): item for item in reversed(holder.body.items)}


def kind_of(item: Attribute | Block) -> str:
    return item.name if isinstance(item, Attribute) else item.kind


def _inner(node: Node, offset: int) -> Sequence[Node]:
    """The children, without a parse of any that is not needed."""
    if isinstance(node, Block):
        return node.body.items
    if isinstance(node, Attribute | ObjectItem):
        return (node.key,) if isinstance(node, ObjectItem) and offset < node.value.start else (node.value,)
    return node.items if isinstance(node, Tuple | Object) else node.children


def _is_named_in(item: Item, code: str) -> bool:
    """Whether it may be one of the blocks in some code."""
    if isinstance(item, Entry):
        return item.is_block and item.type in code
    return isinstance(item, Block) and item.type in code


def _on_lifecycle(path: NodePath, block: Block) -> Focus:
    found = [item for item in block.body.items if kind_of(item) == "lifecycle"]
    if len(found) == 1:
        return Focus((*path, *found), rebuilds=False)
    skips = _attribute_runs(block, "lifecycle")
    return Focus(path, lambda item: _is_named_in(item, "lifecycle"), skips, rebuilds=False)


def _attribute_runs(block: Block, code: str) -> list[range]:
    """The attributes that have no say in where a new block goes, and come right before none that has."""
    runs, first = [], 0
    for index, item in enumerate(block.body.items):
        if isinstance(item, Block) or item.name in code or item.name in ("lifecycle", "depends_on"):
            runs.append(range(first, index - 1))
            first = index + 1
    return [*runs, range(first, len(block.body.items) - 1)]


def _earlier_paragraphs(block: Block, text: str) -> list[range]:
    """A new attribute goes after the leading ones, and is aligned only with their last paragraph."""
    leading = list(takewhile(lambda item: isinstance(item, Attribute), block.body.items))
    for index in reversed(range(1, len(leading) - 1)):
        if text.count("\n", leading[index - 1].end, leading[index].start) > 1:
            return [range(index - 1)]
    return []


def _on_document(cut: Cut, edit: intents.Edit) -> Focus:
    assert isinstance(edit, intents.SetAttribute | intents.SetKey)
    return _on_keys(cut, (), (edit.name,) if isinstance(edit, intents.SetAttribute) else edit.keys)


def _on_keys(cut: Cut, path: NodePath, keys: Sequence[str]) -> Focus:
    """Follow the keys for as long as the original has them."""
    holder = path[-1] if path else cut.document
    if not keys or not isinstance(holder, Block | Object | Document):
        return Focus(path)
    member = members(holder).get(keys[0])
    if member is None and cut.document.is_json:
        return Focus(path, adds=keys[0], rebuilds=False)
    if member is None:
        skips = _earlier_paragraphs(holder, cut.document.text) if isinstance(holder, Block) else ()
        return Focus(path, lambda _: False, skips, rebuilds=False)
    if isinstance(member, Entry):
        member = cut.document.item(member)
    if not isinstance(member, Attribute | ObjectItem):
        return Focus(path)
    path += (member, member.value)
    while len(keys) > 1 and isinstance(path[-1], Parenthesized):
        path += (path[-1].expression,)
    return _on_keys(cut, path, keys[1:]) if len(keys) > 1 else Focus(path)
