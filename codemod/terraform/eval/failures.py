"""Elements are lazy, but Terraform evaluates them all, even where only some are used."""

from collections.abc import Callable

from codemod import syntax
from codemod.syntax import Expression, Site
from codemod.terraform.eval.budget import Budget
from codemod.terraform.eval.environment import Environment
from codemod.terraform.eval.values import Value, failure


def strict_reader(node: Expression, around: Site[Expression]) -> Callable[[Environment, Expression], Value]:
    """Evaluates an operand so that it fails if one of its elements does."""
    return _evaluate_whole if _builds_collection(node, around) else Environment.evaluate


def _builds_collection(node: Expression, around: Site[Expression]) -> bool:
    if isinstance(node, (syntax.Tuple, syntax.Object)):
        return bool(node.items)
    if {"[", "{", "*"}.isdisjoint(around.at(node).text):
        return False
    builders = (syntax.Tuple, syntax.Object, syntax.For, syntax.Splat)
    return any(isinstance(part, builders) for part in syntax.walk(node))


def _evaluate_whole(env: Environment, node: Expression) -> Value:
    return whole(env.evaluate(node), env.budget)


def whole(value: Value, budget: Budget) -> Value:
    """The value, or the failure of one of its elements."""
    waiting = [value]
    while waiting:
        part = waiting.pop()
        budget.spend(1)
        if part.failed:
            return part if part is value else failure(part.why_unknown, part)
        # What came through a reference cannot fail here: it would have failed where it is defined.
        if isinstance(part.data, (list, dict)) and (part is value or not part.trail):
            waiting.extend(part.data.values() if isinstance(part.data, dict) else part.data)
    return value
