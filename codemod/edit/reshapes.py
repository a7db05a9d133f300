"""Turns nested blocks into an argument, and an argument into nested blocks.

The new code is put together from the present code. Each comment goes with the item that it was about.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from codemod.edit import intents
from codemod.edit.bodies import content_of, free_name, variables_in
from codemod.edit.errors import Conflict, EditError
from codemod.edit.region import Region
from codemod.edit.renames import identifier, named_steps
from codemod.edit.snippets import (
    at_level_zero,
    closed,
    ends_in_heredoc,
    inside_of,
    new_block,
    operand,
    read_expression,
    standalone,
    within,
)
from codemod.edit.splices import Splice, in_order, spliced
from codemod.edit.text import Layout, kind_of
from codemod.edit.whitespace import displaced, make_room, without_lines
from codemod.syntax import (
    Attribute,
    Block,
    Call,
    Conditional,
    For,
    GetAttr,
    Index,
    Literal,
    Node,
    Object,
    ObjectItem,
    Parenthesized,
    Site,
    Template,
    TemplateFor,
    Tuple,
    Variable,
    is_identifier,
    is_null,
    iterator_of,
    quote,
)

_SHORT = 80
_NEVER_NULL = frozenset(("compact", "concat", "distinct", "flatten", "keys", "sort", "split", "values"))


class _Commented(NamedTuple):
    """Code, with the comments on the lines above it and the one after it."""

    code: str
    above: tuple[str, ...] = ()
    after: str = ""

    def lines(self, before: str = "", comma: str = "") -> str:
        code = before + (closed(self.code) + comma if comma else self.code)
        if self.after and ends_in_heredoc(code):
            return "\n".join([*self.above, self.after, code])
        return "\n".join([*self.above, f"{code} {self.after}" if self.after else code])


class _BlockValue(NamedTuple):
    """What one block gives: a value, or if it is dynamic a list and a test for whether that has items."""

    value: _Commented
    has_items: str = ""
    # If a dynamic block is there at most once: the value that it then gives.
    only: str = ""


def block_to_attribute(region: Region, edit: intents.BlockToAttribute) -> None:
    parent = _content(content_of(region, edit.target))
    if not (blocks := parent.body.blocks_by_kind().get(edit.block)):
        if edit.block in _content(edit.target.node).body.blocks_by_kind():
            raise Conflict(f"an earlier edit has removed or renamed {edit.block}")
        raise EditError(f"there is no {edit.block} block here")
    _require_free(parent, edit.name, edit.block)
    region.splice(_as_attribute(region.layout, blocks, edit.name, edit.argument, edit.is_list))


def _as_attribute(
    layout: Layout, blocks: Sequence[Block], name: str, argument: str | None, is_list: bool
) -> list[Splice]:
    """The argument takes the place of the first block, under the comments above that."""
    first = blocks[0]
    ranges = [(layout.comments_start(each.start), layout.line(each.end).end) for each in blocks]
    ranges[0] = layout.line(first.start).text_start, ranges[0][1]
    parts = [_value_of(layout, each, argument, *span) for each, span in zip(blocks, ranges, strict=True)]
    code = _joined(parts, first.kind, is_list).lines(f"{name} = ")
    return [Splice(*ranges[0], layout.lay(code, first.start)), *without_lines(layout, ranges[1:])]


def _content(block: Block) -> Block:
    if block.type != "dynamic":
        return block
    if len(found := block.body.blocks("content")) != 1 or not block.body.attribute("for_each"):
        raise EditError("a dynamic block needs one for_each and one content block")
    return found[0]


def _require_free(parent: Block, name: str, old: str) -> None:
    if identifier(name) != old and any(kind_of(item) == name for item in parent.body.items):
        raise EditError(f"{name} is set here already")


def _value_of(layout: Layout, block: Block, argument: str | None, start: int, end: int) -> _BlockValue:
    """Every comment between `start` and `end` is in the result."""
    content, after = _content(block), ""
    if content.labels or (block.type == "dynamic" and block.body.attribute("labels")):
        raise EditError(f"{block.kind} has labels, which an argument cannot hold")
    if argument is None:
        code = _object(layout, content)
    elif others := [kind_of(item) for item in content.body.items if kind_of(item) != argument]:
        raise EditError(f"{block.kind} also sets {others[0]}, which would be lost")
    elif attribute := content.body.attribute(argument):
        code, after = standalone(at_level_zero(layout, attribute.value)), _after(layout, attribute.end)
    else:
        raise EditError(f"{block.kind} does not set {argument} as an argument")
    part = _loop(layout, block, code) if block.type == "dynamic" else _BlockValue(_Commented(code))
    above = tuple(each.text for each in displaced(layout, start, end, f"{part.value.code}\n{after}"))
    return part._replace(value=_Commented(part.value.code, above, after))


def _object(layout: Layout, block: Block) -> str:
    """A nested block becomes a list of objects, as Terraform itself reads it."""
    splices = []
    for kind, blocks in block.body.blocks_by_kind().items():
        splices += _as_attribute(layout, blocks, kind, None, is_list=True)
    if splices:
        layout = layout.spliced(in_order(splices))
        block = [node for node in layout.nodes_at(block.start) if isinstance(node, Block)][-1]
    if block.body.items and kind_of(block.body.items[0]) == "for":
        raise EditError("an object cannot start with the key for")
    return within("{", inside_of(layout, block), "}")


def _loop(layout: Layout, block: Block, code: str) -> _BlockValue:
    for_each = block.body.attribute("for_each")
    assert for_each
    source, name, body = for_each.value, iterator_of(block), read_expression(code)
    collection = closed(standalone(at_level_zero(layout, source)))
    uses = list(_uses(body, name))
    steps = [next((step for step, _ in named_steps(use)), "") for use in uses]
    key = free_name(f"{name}_key", variables_in(body))
    forms = {"key": key, "value": name, "": f"({{ key = {key}, value = {name} }})"}
    value = spliced(code, [Splice(use.start, use.end, forms[s]) for use, s in zip(uses, steps, strict=True)])
    names = name if all(step == "value" for step in steps) else f"{key}, {name}"
    loop = f"for {names} in {collection} : {value}"
    result = _Commented(f"[{loop}]" if "\n" not in loop and len(loop) <= _SHORT else within("[", loop, "]"))
    if not uses and (condition := _switch(layout, source)):
        return _BlockValue(result, condition, code)
    return _BlockValue(result, f"length({collection}) > 0")


def _uses(root: Node, name: str) -> Iterator[Node]:
    """Each `name.key` and `name.value`, and any other use of the name, where no loop hides it."""
    waiting = [root]
    while waiting:
        node = waiting.pop()
        inner = node.children
        if isinstance(node, GetAttr | Index) and isinstance(node.target, Variable):
            if node.target.name == name and [step for step, _ in named_steps(node)] in (["key"], ["value"]):
                yield node
                continue
        elif isinstance(node, Variable) and node.name == name:
            yield node
        elif isinstance(node, ObjectItem) and isinstance(node.key, Variable):
            inner = (node.value,)
        elif isinstance(node, For | TemplateFor) and name in (node.key_name, node.value_name):
            inner = (node.collection,)
        waiting += reversed(inner)


def _switch(layout: Layout, source: Node) -> str:
    """The condition under which `c ? [1] : []`, or its reverse, has its one item. Else empty."""
    if not isinstance(source, Conditional) or layout.comments_in(source.start, source.end):
        return ""
    arms = [len(arm.items) if isinstance(arm, Tuple) else None for arm in source.children[1:]]
    condition = standalone(at_level_zero(layout, source.condition))
    return closed(condition) if arms == [1, 0] else f"!{operand(condition)}" if arms == [0, 1] else ""


def _joined(parts: Sequence[_BlockValue], kind: str, is_list: bool) -> _Commented:
    """Where there would be no block, the argument is null, which leaves it unset too."""
    first, static = parts[0], [part.value for part in parts if not part.has_items]
    if not is_list and static and len(parts) > 1:
        raise EditError(f"there are several {kind} blocks, and the argument takes one value")
    if len(static) == len(parts):
        return _list("[", static, "]") if is_list else first.value
    if len(parts) == 1 and first.only:
        value = f"[{closed(first.only)}]" if is_list else operand(first.only)
        return first.value._replace(code=standalone(f"{first.has_items} ? {value} : null"))
    lists = [p.value if p.has_items else p.value._replace(code=f"[{closed(p.value.code)}]") for p in parts]
    joined = lists[0] if len(lists) == 1 else _list("concat(", lists, ")")
    if not is_list:
        return joined._replace(code=f"one({joined.code})")
    if static:
        return joined
    tests = " || ".join(operand(part.has_items) if len(parts) > 1 else part.has_items for part in parts)
    return joined._replace(code=standalone(f"{tests} ? {joined.code} : null"))


def _list(opener: str, items: Sequence[_Commented], closer: str) -> _Commented:
    short = ", ".join(item.code for item in items)
    if "\n" not in short and len(short) <= _SHORT and not any(item.above or item.after for item in items):
        return _Commented(opener + short + closer)
    return _Commented(within(opener, "\n".join(item.lines(comma=",") for item in items), closer))


def _after(layout: Layout, offset: int) -> str:
    """The comment that ends the line, if no code but a comma comes between."""
    rest = [token for token in layout.tokens_in(offset, layout.line(offset).end) if token.kind != "COMMA"]
    return rest[0].text if len(rest) == 1 and rest[0].kind == "COMMENT" else ""


def attribute_to_block(region: Region, site: Site[Attribute], edit: intents.AttributeToBlock) -> None:
    attribute = make_room(region, region.find(site))
    layout, value = region.layout, attribute.value
    parents = [node for node in layout.nodes_at(attribute.start) if isinstance(node, Block)]
    if not parents:
        raise EditError("only an argument of a block can become a block")
    _require_free(parents[-1], edit.name, attribute.name)
    start, end = layout.line(attribute.start).text_start, layout.line(attribute.end).end
    items = [(value, _Commented(at_level_zero(layout, value), (), _after(layout, attribute.end)))]
    if edit.is_list and isinstance(value, Tuple):
        items = list(zip(value.items, _commented(layout, value), strict=True))
    is_list = edit.is_list and not isinstance(value, Tuple)
    code = "\n\n".join(_block(layout, node, each, edit, is_list) for node, each in items if not is_null(node))
    lines = [*(each.text for each in displaced(layout, start, end, code)), *filter(None, [code])]
    if not lines:
        region.splice(without_lines(layout, [(start, end)]))
        return
    above, below, siblings = layout.comments_start(start), layout.line(end).next, parents[-1].body.items
    gaps = [] if attribute is siblings[0] else [(above, layout.row(above) - 1)]
    gaps += [] if attribute is siblings[-1] else [(below, layout.row(below))]
    blanks = [Splice(at, at, layout.newline(at)) for at, row in gaps if code and layout.lines[row].tokens]
    region.splice([*blanks, Splice(start, end, layout.lay("\n".join(lines), start))])


def _commented(layout: Layout, node: Tuple | Object) -> Iterator[_Commented]:
    """The value of each item. Comments on lines below the last are left out."""
    start = node.start
    for item in node.items:
        value, after = item.value if isinstance(item, ObjectItem) else item, _after(layout, item.end)
        above = tuple(each.text for each in layout.comments_in(start, value.start))
        yield _Commented(standalone(at_level_zero(layout, value)), above, after)
        start = layout.line(item.end).end if after else item.end


def _block(
    layout: Layout, node: Node, value: _Commented, edit: intents.AttributeToBlock, is_list: bool
) -> str:
    """The block for one value, or the dynamic block for a list that is not written out."""
    name, code = edit.name, value.code
    may_be_null = edit.nullable and not _is_never_null(node)
    if not is_list and edit.argument and not may_be_null:
        body = value._replace(above=()).lines(f"{identifier(edit.argument)} = ")
        return _Commented(new_block(name, body), value.above).lines()
    if not is_list and not edit.argument and isinstance(node, Object):
        return value._replace(code=new_block(name, _arguments(layout, node))).lines()
    if edit.argument:
        content = [f"{identifier(edit.argument)} = {name}.value"]
    elif edit.arguments:
        content = [f"{identifier(each)} = try({name}.value.{each}, null)" for each in edit.arguments]
    else:
        raise EditError("the value is not written as an object, so its arguments are not known")
    items = code if is_list else f"[{closed(code)}]"
    if may_be_null:
        items = _or_empty(code) if is_list else f"{operand(code)} == null ? [] : {operand(items)}"
    for_each = _Commented(standalone(items), (), value.after).lines("for_each = ")
    block = new_block(f"dynamic {quote(name)}", for_each, new_block("content", "\n".join(content)))
    return _Commented(block, value.above).lines()


def _or_empty(code: str) -> str:
    """The code of a list, with an empty one for null."""
    arms = list(_arms(read_expression(code)))
    if all(map(_is_never_null, arms)):
        return spliced(code, [Splice(arm.start, arm.end, "[]") for arm in arms if is_null(arm)])
    return f"coalesce({closed(code)}, [])"


def _arms(node: Node) -> Iterator[Node]:
    if isinstance(node, Parenthesized):
        yield from _arms(node.expression)
    elif isinstance(node, Conditional):
        yield from _arms(node.when_true)
        yield from _arms(node.when_false)
    else:
        yield node


def _arguments(layout: Layout, node: Object) -> str:
    names = [item.name or "" for item in node.items]
    if not all(map(is_identifier, names)) or len(set(names)) < len(names):
        raise EditError("the object has a key that cannot be the name of an argument")
    pairs = zip(names, _commented(layout, node), strict=True)
    return "\n".join(value.lines(f"{name} = ") for name, value in pairs)


def _is_never_null(node: Node) -> bool:
    if isinstance(node, Template):
        # A lone interpolation passes its value on as it is.
        return len(node.parts) != 1 or node.literal is not None
    if isinstance(node, Call):
        return node.name in _NEVER_NULL
    return isinstance(node, Literal | Tuple | Object | For)
