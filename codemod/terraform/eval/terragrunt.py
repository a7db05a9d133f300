"""The `inputs` of a Terragrunt unit."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

from codemod.syntax import Block, Document
from codemod.terraform.config.declarations import top_level_attribute
from codemod.terraform.eval.budget import Budget
from codemod.terraform.eval.environment import Environment
from codemod.terraform.eval.indexing import select
from codemod.terraform.eval.plain import NotPlain, from_plain, to_plain
from codemod.terraform.eval.values import Lazy, Value, unknown

if TYPE_CHECKING:
    from codemod.terraform.eval.scopes import Scope


def unit_input(scope: Scope, name: str) -> Value | None:
    given = []
    for path in scope.config.terragrunt:
        document = scope.workspace.checked_document(path)
        if document is None:
            return unknown(f"{path.name} cannot be read")
        if inputs := top_level_attribute(document, "inputs"):
            env = Environment(_UnitNames(document, scope), document)
            value = select(env.evaluate(inputs.node.value), Value(name))
            if not value.failed:
                # Units that cannot be followed may include the same file.
                given.append(value if path == scope.config.terragrunt[0] else _read_only(value, scope.budget))
    if len(given) > 1 and isinstance(given[0].data, list | dict):
        return unknown(f"Terragrunt may merge the values of {name}", *given)
    return given[0] if given else None


def _read_only(value: Value, budget: Budget) -> Value:
    try:
        return from_plain(to_plain(value, budget), budget)
    except NotPlain as error:
        return unknown(error.cause.reason)


class _UnitNames:
    """Locals are read but never edited, as other parts of the unit may use them."""

    def __init__(self, document: Document, scope: Scope) -> None:
        self.budget = scope.budget
        self.formulas = scope.formulas
        self._document = document
        self._local = cache(lambda name: Lazy(self._read_local, name))

    def resolve(self, names: Sequence[str]) -> tuple[Value, int]:
        if names[0] == "local" and len(names) > 1:
            return self._local(names[1]), 2
        return unknown(f"{'.'.join(names)} is known only when Terragrunt runs"), len(names)

    def _read_local(self, name: str) -> Value:
        blocks = (self._document.item(entry) for entry in self._document.outline if entry.type == "locals")
        for block in blocks:
            if isinstance(block, Block) and (local := block.body.attribute(name)):
                return _read_only(Environment(self, self._document).evaluate(local.value), self.budget)
        return unknown(f"local.{name} is not declared")

    def call_function(self, function: str, arguments: Sequence[Value]) -> Value | None:
        return None
