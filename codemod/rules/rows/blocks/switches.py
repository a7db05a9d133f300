"""Turns an argument that switches a block on into the presence of the block."""

from dataclasses import dataclass

from codemod.edit import Remove, Replace, WrapDynamic, code_of, operand
from codemod.edit.bodies import free_name, variables_in
from codemod.edit.splices import Splice, spliced
from codemod.rules.finding import Refusal
from codemod.rules.rows.blocks.conversions import operand_of_conditional
from codemod.rules.rows.blocks.nulls import constant, or_else
from codemod.rules.rows.blocks.task import Draft, WrittenBlock
from codemod.syntax import Conditional, Document, Expression, Site, Tuple, iterator_of, parse_expression
from codemod.terraform.config.references import Reference, constant_step, find


@dataclass(frozen=True, slots=True)
class Switch:
    name: str
    # What it is when it is not set.
    default: bool

    def fold(self, draft: Draft, block: WrittenBlock, holder: WrittenBlock | None = None) -> bool:
        """False if the block is off for good, and so is removed. `holder` has the switch, if it does not."""
        own = (holder or block).expression(self.name)
        value = constant(own.node) if own else None
        if own is None or value:
            if not (self.default if value is None or value.is_null else value.boolean):
                draft.edits.append(Remove(block.outer))
                return False
        elif not (holder and _follows(block, own)):
            _keep_where(draft, block, or_else(holder or block, own, self.default), is_inside=holder is None)
        if holder is None and (attribute := block.attribute(self.name)):
            draft.edits.append(Remove(attribute))
        return True


def _follows(block: WrittenBlock, switch: Site[Expression]) -> bool:
    """Whether the block is made only under the condition that turns the switch on."""
    for_each, on = block.for_each, switch.node
    if isinstance(on, Conditional) and (value := constant(on.when_true)) and value.boolean:
        on = on.condition
    if for_each is None or not isinstance(choice := for_each.node, Conditional):
        return False
    is_off = isinstance(choice.when_false, Tuple) and not choice.when_false.items
    return is_off and for_each.at(choice.condition).text == switch.at(on).text


def _keep_where(draft: Draft, block: WrittenBlock, condition: str, *, is_inside: bool) -> None:
    for_each = block.for_each
    if for_each is None:
        draft.edits.append(WrapDynamic(block.outer, f"{operand_of_conditional(condition)} ? [1] : []"))
        return
    iterator = iterator_of(block.outer.node)
    taken = variables_in(block.outer.node) | variables_in(parse_expression(condition))
    key, item = free_name("key", taken), free_name("item", taken)
    test = _in_loop(block, condition, iterator, {"key": key, "value": item}) if is_inside else condition
    uses = (constant_step(use.parent.node) for use in find(Reference(block.site), iterator) if use.parent)
    collection = operand(code_of(for_each))
    if all(step == "value" for step in uses):
        code = f"[for {item} in {collection} : {item} if {test}]"
    else:
        code = f"{{ for {key}, {item} in {collection} : {key} => {item} if {test} }}"
    draft.edits.append(Replace(for_each, code))


def _in_loop(block: WrittenBlock, code: str, iterator: str, names: dict[str, str]) -> str:
    """Code from a `content` block, with the names of a loop for the iterator's key and value."""
    site: Site[Expression] = Site(Document(block.site.path, code.encode()), parse_expression(code))
    splices = []
    for use in find(Reference(site), iterator):
        if use.parent is None or (step := constant_step(use.parent.node)) not in names:
            raise Refusal(f"the block at {block.outer.place} is switched by its whole iterator")
        splices.append(Splice(use.parent.node.start, use.parent.node.end, names[step]))
    return spliced(code, splices)
