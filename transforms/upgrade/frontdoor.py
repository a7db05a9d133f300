"""What the rows for `azurerm_cdn_frontdoor_rule` cannot say as data."""

from collections.abc import Sequence
from dataclasses import dataclass

from codemod import Remove, Replace, SetAttribute, Site, code_of, operand, syntax, to_hcl
from codemod.rules.rows.blocks import BlockAction, BlockTask, Draft, Names, WrittenBlock, constant, or_else

_NEGATE = "negate_condition"


@dataclass(frozen=True, slots=True)
class NegatedOperator(BlockAction):
    """A condition is negated by an operator that starts with `Not`, and has no default operator."""

    @property
    def members(self) -> Sequence[Names]:
        return [("conditions", _NEGATE)]

    def __str__(self) -> str:
        return f"A condition needs an operator, which starts with Not where {_NEGATE} was true."

    def draft(self, task: BlockTask, draft: Draft) -> None:
        for conditions in task.written(("conditions",)):
            # A block is looked at once it has its new name.
            kinds = [
                kind for kind in conditions.site.node.body.blocks_by_kind() if not kind.endswith("_condition")
            ]
            for block in (each for kind in kinds for each in conditions.nested(kind)):
                negation, own = block.attribute(_NEGATE), block.expression("operator")
                if negation or own is None:
                    draft.edits.append(SetAttribute(block.site, "operator", _operator(block)))
                    draft.edits += [Remove(negation)] if negation else []


def _operator(block: WrittenBlock) -> str:
    default = "IPMatch" if block.names[-1] in ("remote_address", "socket_address") else "Equal"
    own, negation = block.expression("operator"), block.expression(_NEGATE)
    plain = or_else(block, own, default) if own else to_hcl(default)
    literal = constant(own.node) if own else None
    word = default if own is None else literal and (literal.string or default)
    negated = to_hcl(f"Not{word}") if word else f'format("Not%s", {plain})'
    if negation is None:
        return plain
    if fixed := constant(negation.node):
        return negated if fixed.boolean else plain
    return f"{operand(or_else(block, negation, False))} ? {negated} : {operand(plain)}"


@dataclass(frozen=True, slots=True)
class EmptyToNull(BlockAction):
    """An empty string asked for nothing, and is refused now."""

    block: str
    arguments: Sequence[str]

    @property
    def members(self) -> Sequence[Names]:
        return [(*self.block.split("."), name) for name in self.arguments]

    def __str__(self) -> str:
        return f"{self.block} takes no empty string now: an argument that is left out means the same."

    def draft(self, task: BlockTask, draft: Draft) -> None:
        for block in task.written(tuple(self.block.split("."))):
            for attribute in filter(None, map(block.attribute, self.arguments)):
                site = attribute.at(attribute.node.value)
                if isinstance(site.node, syntax.Template) and site.node.literal == "":
                    draft.edits.append(Remove(attribute))
                elif _may_be_empty(block, site):
                    code = operand(code_of(site))
                    draft.edits.append(Replace(site, f'{code} == "" ? null : {code}'))


def _may_be_empty(block: WrittenBlock, site: Site[syntax.Expression]) -> bool:
    node = site.node
    if isinstance(node, syntax.Template) or (
        isinstance(node, syntax.Conditional) and '== ""' in site.at(node.condition).text
    ):
        return False
    return '""' in site.text or any(value.string == "" for value in block.values(site))
