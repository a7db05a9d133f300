"""Finds the resources inside the modules that are not the user's: installed ones, and models."""

from collections.abc import Iterable, Iterator, Sequence

from codemod.terraform.config.calls import Calls
from codemod.terraform.config.declarations import Declaration
from codemod.terraform.config.modules import Module
from codemod.terraform.eval.instances import Instance
from codemod.terraform.eval.scopes import Scope


class ForeignSearch:
    def __init__(self, calls: Calls, kind: str, type_: str) -> None:
        self._calls = calls
        self._kind, self._type = kind, type_
        self._holding: dict[Module, bool] = {}

    def calls_in(self, module: Module) -> Iterable[Declaration]:
        """Those that may lead to a block of the type."""
        made = self._calls.made_by(module).items()
        leading = (calls for callee, calls in made if not callee.editable and self.holds(callee))
        return dict.fromkeys(call for calls in leading for call in calls)

    def groups(self, call: Declaration, scopes: Iterable[Scope]) -> Iterator[tuple[Instance, ...]]:
        """The instances of each block. Two roots may have installed other releases of one."""
        return self.groups_in(child for scope in scopes for child in scope.children(call))

    def groups_in(self, scopes: Iterable[Scope]) -> Iterator[tuple[Instance, ...]]:
        groups: dict[tuple[str, bool], list[Instance]] = {}
        for instance in (found for scope in scopes for found in self._within(scope)):
            groups.setdefault((instance.inner_address, instance.partial), []).append(instance)
        return map(tuple, groups.values())

    def holds(self, module: Module) -> bool:
        if module not in self._holding:
            self._holding[module] = any(
                each.of_type(self._kind, self._type) for each in self._calls.tree(module)
            )
        return self._holding[module]

    def _within(self, scope: Scope) -> Iterator[Instance]:
        for declaration in scope.module.of_type(self._kind, self._type):
            yield from scope.instances(declaration)
        for call in self.calls_in(scope.module):
            for child in scope.children(call):
                yield from self._within(child)


def namesakes(instance: Instance, scopes: Sequence[Scope]) -> tuple[Instance, ...]:
    """The instances at the same address, but for keys, under its owner's call in each of some scopes."""
    blocks = [instance.declaration]
    while not instance.editable and instance.scope.call:
        instance = instance.scope.call
        blocks.insert(0, instance.declaration)
    if not instance.editable:
        scopes = [scope.root for scope in scopes]
    found: list[Instance] = []
    for block in blocks:
        if found:
            scopes = [child for call in found if (child := call.scope.child(call))]
        declared = ((scope, scope.module.declaration(block.kind, *block.labels)) for scope in scopes)
        found = [
            each for scope, declaration in declared if declaration for each in scope.instances(declaration)
        ]
        if not found:
            break
    return tuple(found)
