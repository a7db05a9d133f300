"""An attribute keeps its name and gets another type."""

from collections.abc import Sequence
from dataclasses import dataclass

from codemod import syntax
from codemod.edit import Replace, code_of
from codemod.rules.rows.blocks.conversions import Conversion
from codemod.rules.rows.blocks.readers import is_trigger, rewritten
from codemod.rules.rows.blocks.task import BlockTask, Draft, InPlaceAction, WrittenBlock, enclosing
from codemod.syntax import Node, Site, is_null
from codemod.terraform.analysis.attribute_references import References

# These make the same of a set as of a list.
_ORDERLESS = frozenset({"contains", "length", "one", "setintersection", "setunion", "sort", "toset"})


@dataclass(frozen=True, slots=True)
class SplitString(InPlaceAction):
    """A string of items becomes a collection under the same name."""

    conversion: Conversion

    def __str__(self) -> str:
        return f"{'.'.join(self.path)} is a collection now, and no longer one string."

    def draft(self, task: BlockTask, draft: Draft) -> None:
        if not (uses := task.uses(self.path)):
            return
        name = self.path[-1]
        for holder in task.holders(uses, self.path[:-1]):
            site = holder.expression(name)
            if site and not is_null(site.node) and not _is_collection(holder, site):
                draft.edits.append(Replace(site, self.conversion.code(holder, site)))
        for reader in uses.found:
            outer = enclosing(reader)[0]
            is_joined = isinstance(outer, syntax.Call) and outer.name == "join"
            if not (is_joined or is_trigger(reader)) and not (
                isinstance(outer, syntax.For) and isinstance(reader.node, syntax.Splat)
            ):
                draft.edits.append(rewritten(reader, name, name, self.conversion.reads))


def _is_collection(holder: WrittenBlock, site: Site[syntax.Expression]) -> bool:
    node = site.node
    if isinstance(node, syntax.Conditional):
        return any(_is_collection(holder, site.at(arm)) for arm in (node.when_true, node.when_false))
    if isinstance(node, syntax.Tuple | syntax.For | syntax.Splat):
        return True
    if isinstance(node, syntax.Call) and node.name in ("compact", "concat", "split", "tolist", "toset"):
        return True
    return any(
        isinstance(value.data, list) or (value.type is not None and value.type.kind in ("list", "set"))
        for value in holder.values(site)
    )


@dataclass(frozen=True, slots=True)
class ListToSet(InPlaceAction):
    """What is written stays valid, but a reader can take no index and gets the items sorted."""

    def __str__(self) -> str:
        return f"{'.'.join(self.path)} is a set now, which has no index and no order of its own."

    def draft(self, task: BlockTask, draft: Draft) -> None:
        if not (uses := task.uses(self.path)):
            return
        name, holders = self.path[-1], task.holders(uses, self.path[:-1])
        for reader in uses.found:
            around = enclosing(reader)
            if _takes_a_set(reader, around):
                continue
            picks = _picks_an_item(reader.node, around[0], name)
            if all(self._keeps_order(holder) for holder in holders) and holders:
                draft.edits.append(rewritten(reader, name, name, "tolist({})"))
            elif picks and (source := self._source(uses, reader)):
                draft.edits.append(source)
            else:
                draft.edits.append(rewritten(reader, name, name, "tolist({})"))
                warning = f"{reader.place} gets the items sorted: check that it does not rest on their order."
                (draft.doubts if picks else draft.notes).append(warning)

    def _keeps_order(self, holder: WrittenBlock) -> bool:
        site = holder.expression(self.path[-1])
        if site is None:
            blocks = holder.nested(self.path[-1])
            return len(blocks) == 1 and not blocks[0].for_each
        if isinstance(site.node, syntax.Tuple) and len(site.node.items) < 2:
            return True
        values = holder.values(site)
        if values and all(value.is_set for value in values):
            return True
        return bool(values) and all(
            not value.is_open
            and isinstance(value.data, list)
            and (len(value.data) < 2 or (value.strings and value.strings == sorted(set(value.strings))))
            for value in values
        )

    def _source(self, uses: References, reader: Site[Node]) -> Replace | None:
        """The list that the argument is given still has the order, where the reader can name it too."""
        block, node = uses.blocks[0], reader.node
        site = block.expression(self.path[0]) if len(self.path) == len(uses.blocks) == 1 else None
        if site is None or block.repetition or not isinstance(node, syntax.GetAttr):
            return None
        is_direct = syntax.static_path(node) == (*block.labels, *self.path) and reader.path.suffix == ".tf"
        is_list = isinstance(site.node, syntax.Tuple | syntax.GetAttr) and not site.is_multiline
        is_near = reader.path.parent == site.path.parent and not block.ignored.covers(self.path)
        return Replace(reader.at(node), code_of(site)) if is_direct and is_list and is_near else None


def _takes_a_set(reader: Site[Node], around: Sequence[Node]) -> bool:
    outer = around[0]
    if isinstance(outer, syntax.Call):
        return outer.name == "tolist" or (
            outer.name in _ORDERLESS and not isinstance(reader.node, syntax.Splat)
        )
    if isinstance(outer, syntax.For) and outer.collection is reader.node:
        return outer.key_name is None or isinstance(reader.node, syntax.Splat)
    # A provider converts what an argument is given.
    is_argument = isinstance(outer, syntax.Attribute) and outer.name != "for_each"
    return (is_argument and getattr(around[-1], "type", "") in ("resource", "data")) or is_trigger(reader)


def _picks_an_item(node: Node, outer: Node, name: str) -> bool:
    if isinstance(node, syntax.Splat):
        return node.steps[-1] != name
    is_call = isinstance(outer, syntax.Call) and outer.name in ("element", "index", "slice")
    return is_call or isinstance(outer, syntax.Index | syntax.For)
