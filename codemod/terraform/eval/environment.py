"""Where an expression is evaluated."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Protocol, TypeAlias

from codemod import syntax
from codemod.syntax import Document, Expression, Site
from codemod.terraform.eval.budget import MAX_DEPTH, Budget
from codemod.terraform.eval.values import Lazy, Value, failure, unknown

if TYPE_CHECKING:
    from codemod.terraform.eval.expressions import Formulas

# What an expression computes, with all that its text settles worked out beforehand.
Formula: TypeAlias = "Callable[[Environment], Value]"

_NO_NAMES: Mapping[str, Value] = {}


class Namespace(Protocol):
    """The names that all expressions of a module share."""

    budget: Budget
    formulas: Formulas

    def resolve(self, names: Sequence[str]) -> tuple[Value, int]:
        """The value that a reference starts from, and how many of its names that took."""

    def call_function(self, function: str, arguments: Sequence[Value]) -> Value | None:
        """The result of a function that only this namespace has."""


class Environment:
    __slots__ = ("budget", "document", "names", "namespace")

    def __init__(
        self, namespace: Namespace, document: Document, names: Mapping[str, Value] | None = None
    ) -> None:
        self.namespace = namespace
        self.budget = namespace.budget
        self.document = document
        # `each`, `count`, and the iterators of for-expressions and dynamic blocks.
        self.names = names or _NO_NAMES

    def evaluate(self, node: Expression) -> Value:
        budget, formulas = self.budget, self.namespace.formulas
        budget.spend(1)
        if budget.depth >= MAX_DEPTH:
            return unknown(f"it is more than {MAX_DEPTH} references or operators deep")
        formula = formulas.get(node) or formulas.add(node, self.document)
        budget.depth += 1
        try:
            return formula(self)
        finally:
            budget.depth -= 1

    def later(self, node: Expression) -> Value:
        return Lazy(Environment.evaluate, self, node)

    def binding(self, names: Mapping[str, Value]) -> Environment:
        return Environment(self.namespace, self.document, {**self.names, **names})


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
    """The value, or the failure of an element. Elements are lazy here, but Terraform evaluates them all."""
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
