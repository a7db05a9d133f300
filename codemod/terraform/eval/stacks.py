"""What a component of a Terraform stack gives its module, in one deployment."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

from codemod.syntax import Expression, Site
from codemod.terraform.config.declarations import Declaration
from codemod.terraform.config.modules import Module
from codemod.terraform.config.paths import DEPLOYMENT_SUFFIX
from codemod.terraform.eval.conversion import Converter
from codemod.terraform.eval.environment import Environment
from codemod.terraform.eval.indexing import select
from codemod.terraform.eval.terragrunt_names import read_only
from codemod.terraform.eval.values import Lazy, Value, unknown

if TYPE_CHECKING:
    from codemod.terraform.eval.scopes import Scope


class Component:
    def __init__(self, root: Scope) -> None:
        config = root.config
        documents = list(filter(None, map(root.workspace.checked_document, config.stack)))
        self._is_whole = len(documents) == len(config.stack)
        deploying = [each for each in documents if each.path.name.endswith(DEPLOYMENT_SUFFIX)]
        own = [each for each in documents if each not in deploying]
        stack, deployments = Module(config.root, own), Module(config.root, deploying)
        deployment = deployments.declaration("deployment", config.deployment)
        given = _Names(root, deployments, None).inputs(deployment)
        self._inputs = _Names(root, stack, given).inputs(stack.declaration("component", config.component))

    def input(self, name: str) -> Value | None:
        if self._inputs is None or not self._is_whole:
            return unknown("the stack cannot be read")
        return self._inputs.entries.get(name)


class _Names:
    """Variables and locals are never edited, as other parts of the stack may use them."""

    def __init__(self, root: Scope, module: Module, given: Value | None) -> None:
        self.budget = root.budget
        self.formulas = root.formulas
        self._module = module
        self._given = given
        self._named = cache(lambda kind, name: Lazy(self._read, kind, name))

    def inputs(self, block: Declaration | None) -> Value | None:
        site = block.expression("inputs") if block else None
        return self._evaluate(site) if site else Value({}) if block else None

    def resolve(self, names: Sequence[str]) -> tuple[Value, int]:
        return (self._named(*names[:2]), 2) if len(names) > 1 else (unknown(f"{names[0]} is not followed"), 1)

    def call_function(self, function: str, arguments: Sequence[Value]) -> Value | None:
        return None

    def _evaluate(self, site: Site[Expression]) -> Value:
        return Environment(self, site.document).evaluate(site.node)

    def _read(self, kind: str, name: str) -> Value:
        if kind == "local" and (local := self._module.local(name)):
            return read_only(self._evaluate(local.at(local.node.value)))
        variable = self._module.declaration("variable", name) if kind == "var" else None
        if variable and self._given and not any(map(variable.attribute, ("ephemeral", "sensitive"))):
            value, default = select(self._given, Value(name)), variable.expression("default")
            if value.failed and default:
                value = self._evaluate(default)
            return read_only(Converter(self.budget, self._evaluate).convert(value, variable.value_type))
        return unknown(f"{kind}.{name} is known only when the stack runs")
