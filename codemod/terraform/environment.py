"""Where an expression is evaluated."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Protocol

from codemod.syntax import Document, Expression, Site
from codemod.terraform.limits import Budget
from codemod.terraform.values import Value


class Namespace(Protocol):
    """The names that all expressions of a module share."""

    @property
    def budget(self) -> Budget: ...

    def resolve(self, names: Sequence[str]) -> tuple[Value, int]:
        """The value that a reference starts from, and how many of its names that took."""

    def call_function(self, function: str, arguments: Sequence[Value]) -> Value | None:
        """The result of a function that only this namespace has."""


class Environment:
    __slots__ = ("document", "names", "namespace")

    def __init__(
        self, namespace: Namespace, document: Document, names: Mapping[str, Value] | None = None
    ) -> None:
        self.namespace = namespace
        self.document = document
        # `each`, `count`, and the iterators of for-expressions and dynamic blocks.
        self.names = names or {}

    def site(self, node: Expression) -> Site[Expression]:
        return Site(self.document, node)

    def binding(self, names: Mapping[str, Value]) -> Environment:
        return Environment(self.namespace, self.document, {**self.names, **names})
