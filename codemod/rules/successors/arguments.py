"""Edits the arguments of a block so that its successor takes them."""

from collections.abc import Iterator

from codemod import syntax
from codemod.edit import (
    Edit,
    IgnoreChanges,
    InsertBlock,
    Remove,
    RemoveIgnored,
    Rename,
    RenameIgnored,
    Replace,
    SetAttribute,
    WrapDynamic,
    code_of,
    new_block,
    operand,
)
from codemod.rules.finding import Refusal, listed
from codemod.rules.ids.templates import filled, placeholders
from codemod.rules.rows.blocks.task import Names, WrittenBlock, indexed
from codemod.rules.successors.copied_code import folded, is_any, only_element, substituted
from codemod.rules.successors.table import Arguments
from codemod.syntax import Attribute, Block, Site
from codemod.terraform import Layers
from codemod.terraform.analysis.attribute_references import ignores, written
from codemod.terraform.analysis.validation import OF_ANY_RESOURCE
from codemod.terraform.config.schemas import Blocks


def names_of(dotted: str) -> Names:
    return tuple(dotted.split("."))


def iterator_values(block: WrittenBlock) -> dict[str, str]:
    """For a `dynamic` block with at most one element: code that can stand for its iterator elsewhere."""
    if block.for_each is None:
        return {}
    iterator, items = syntax.iterator_of(block.outer.node), code_of(block.for_each)
    return {f"{iterator}.value": only_element(items), f"{iterator}.key": only_element(items, key=True)}


class Adaptation:
    """Of one block, to the schema of its successor. Raises Refusal."""

    def __init__(self, top: WrittenBlock, arguments: Arguments, schema: Blocks) -> None:
        self._top, self._arguments, self._schema = top, arguments, schema
        # The code of the new arguments.
        self.computed = {
            path: code
            for path, template in arguments.compute.items()
            if (code := self.code(template)) != "null"
        }

    def code(self, template: str) -> str:
        top, values = self._top, {}
        for name in placeholders(template):
            *parents, last = name.split("__")
            holders = self._top.within(parents)
            if len(holders) > 1:
                raise Refusal(f"it has several {parents[-1]} blocks")
            site = holders[0].expression(last) if holders else None
            values[name] = code_of(site) if site else "null"
            if site and (items := holders[0].for_each):
                value = substituted(values[name], iterator_values(holders[0]))
                values[name] = f"{operand(is_any(code_of(items)))} ? {operand(value)} : null"
        return folded(top.context.workspace, top.declaration.module, filled(template, values))

    def edits(self) -> list[Edit]:
        self._refuse_strays()
        return [*self._renames(), *self._additions(), *self._removals(), *self._ignores()]

    def _written(self, dotted: str) -> list[Site[Attribute] | Site[Block]]:
        return list(written(self._top.site, names_of(dotted)))

    def _renames(self) -> Iterator[Edit]:
        for old, new in self._arguments.rename.items():
            if old in self._arguments.drop:
                continue
            yield from (Rename(site, new) for site in self._written(old))
            if ignores(self._top.site, names := names_of(old)):
                yield RenameIgnored(self._top.site, indexed(names), indexed((*names[:-1], new)))

    def _additions(self) -> Iterator[Edit]:
        arguments = self._arguments
        absent: dict[str, dict[str, str]] = {
            name: {} for name, member in self._schema[""].items() if member.required and member.is_block
        }
        for path, code in {**arguments.default, **self.computed}.items():
            *parents, last = names_of(path)
            new = arguments.rename.get(path, last)
            for holder in self._top.within(parents):
                if path in self.computed or not holder.attribute(last):
                    yield SetAttribute(holder.site, new, code)
            if len(parents) == 1 and parents[0] in absent:
                absent[parents[0]][new] = code
        renamed = {new for old, new in arguments.rename.items() if self._written(old)}
        for name, inside in absent.items():
            if name not in renamed and not self._written(name):
                yield InsertBlock(self._top.site, new_block(name, inside))

    def _removals(self) -> Iterator[Edit]:
        for path in self._arguments.drop:
            yield from map(Remove, self._written(path))
            if ignores(self._top.site, names := names_of(path)):
                yield RemoveIgnored(self._top.site, indexed(names))
        for path in self._arguments.switch:
            *parents, last = names_of(path)
            for holder in self._top.within(parents):
                yield from _switched(holder, last)

    def _ignores(self) -> Iterator[Edit]:
        arguments, top = self._arguments, self._top
        unset = (
            (*names_of(path)[:-1], arguments.rename.get(path, names_of(path)[-1]))
            for path in arguments.ignore
            if not self._written(path) and path not in self.computed
        )
        paths = [indexed(names) for names in unset if names[-1] in self._schema.get(".".join(names[:-1]), {})]
        paths += (indexed(names_of(path)) for path in arguments.unread)
        # What was ignored stays so under its new name.
        for path, template in arguments.compute.items():
            sources = (indexed(tuple(name.split("__"))) for name in placeholders(template))
            if any(map(top.declaration.ignored.covers, sources)):
                paths.append(indexed(names_of(path)))
        if paths and not top.declaration.ignored.everything and top.declaration.kind == "resource":
            yield IgnoreChanges(top.site, tuple(paths), "Keeps the imported object as it is.")

    def _refuse_strays(self) -> None:
        if strays := list(self._strays(self._top.site, "", "")):
            raise Refusal(f"tfmend knows no counterpart of its {listed(strays)}")
        given = {
            self._arguments.rename.get(name, name) for name in Layers([self._top.site]).attribute_names()
        }
        given |= {*self.computed, *self._arguments.default}
        required = (name for name, each in self._schema[""].items() if each.required and not each.is_block)
        if lacking := [name for name in required if name not in given]:
            raise Refusal(f"the new type requires {listed(lacking)}")

    def _strays(self, block: Site[Block], old: str, new: str) -> Iterator[str]:
        arguments, members = self._arguments, self._schema.get(new.removesuffix("."), {})
        for item in block.node.body.items:
            name = item.kind if isinstance(item, Block) else item.name
            path = old + name
            if path in (*arguments.drop, *arguments.switch) or (
                not old and name in (*OF_ANY_RESOURCE, "timeouts")
            ):
                continue
            name = arguments.rename.get(path, name)
            if (member := members.get(name)) is None or member.read_only:
                yield path
            elif isinstance(item, Block):
                for content in item.contents:
                    yield from self._strays(block.at(content), f"{path}.", f"{new}{name}.")
            elif member.is_block:
                yield path


def _switched(block: WrittenBlock, name: str) -> Iterator[Edit]:
    if (switch := block.attribute(name)) is None:
        return
    value, collection = switch.at(switch.node.value), block.for_each
    if isinstance(value.node, syntax.Literal) and value.node.value is False:
        yield Remove(block.outer)
        return
    yield Remove(switch)
    if isinstance(value.node, syntax.Literal):
        return
    if collection is None:
        yield WrapDynamic(block.outer, f"{operand(code_of(value))} ? [1] : []")
        return
    items, names = code_of(collection), iterator_values(block)
    # The switch may be readable only where the block has an element.
    test = operand(substituted(code_of(value), names))
    yield Replace(collection, f"length({items}) == 0 ? [] : [for item in {operand(items)} : item if {test}]")
