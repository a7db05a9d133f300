"""What the new major would still reject once the steps are done, so that nothing they miss goes unseen."""

import re
from collections.abc import Iterator

from codemod.rules.rows.blocks.task import RowSearch
from codemod.rules.upgrades import UpgradeContext, UpgradeItem
from codemod.syntax import AttributePath, format_path
from codemod.terraform import Declaration, Module, Versions, Workspace
from codemod.terraform.analysis.validation import OF_ANY_CALL
from codemod.terraform.config.declarations import name_of
from codemod.terraform.config.references import constant_step
from codemod.upgrade.remote_modules import RemoteModules
from codemod.upgrade.roots import of_major
from codemod.upgrade.schema_check import KINDS, blocker, blocks_of, flaws, schema, stricter_names

# As an edit writes one. A match in a string or a comment was there before too.
_REFERENCE = re.compile(r"(?<![\w.-])(var|local|module)\.([\w-]+)")
_REFERRING = ("resource", "data", "module", "output", "locals")


class Leftovers:
    """`before` is the project as it was. What was wrong with it then is not the upgrade's concern."""

    def __init__(self, context: UpgradeContext, before: Workspace) -> None:
        self._context, self._before, self._workspace = context, before, context.workspace
        self._new = Versions.parse(context.hop.tested)
        self._old = of_major(context.hop.major - 1)
        self._name = f"{context.hop.provider} {context.hop.major}"
        self._gone: dict[str, list[AttributePath]] = {}
        self._search = RowSearch(context)
        self._remote = RemoteModules(context)

    def items(self) -> Iterator[UpgradeItem]:
        moving = {module.folder for module in self._context.modules()}
        for config, *_ in self._workspace.remote_units:
            if config.root in moving:
                unit, remote = self._workspace.unit_block(config), self._workspace.root_module(config)
                yield from self._remote.items_of(unit, [remote])
        for module in self._context.modules():
            for block in blocks_of(module, self._context.hop.provider):
                yield from self._in_block(block)
                yield from self._readers(block)
            yield from self._calls(module)
            if module is not self._before.module(module.folder):
                yield from self._dangling(module)

    def _in_block(self, block: Declaration) -> Iterator[UpgradeItem]:
        if self._may_gain_flaws(block) and (found := flaws(self._workspace, block, self._new)):
            original = self._before.module(block.module.folder).declaration(block.kind, *block.labels)
            known = flaws(self._before, original, self._old) if original else []
            for flaw in (flaw for flaw in found if flaw not in known):
                yield blocker(block, flaw, f"{self._name} {flaw}. Change it by hand.")

    def _may_gain_flaws(self, block: Declaration) -> bool:
        names = stricter_names(self._workspace, block, self._old, self._new)
        return not self._is_as_before(block) or any(name in block.text for name in names)

    def _readers(self, block: Declaration) -> Iterator[UpgradeItem]:
        for path in self._gone_from(block):
            references = self._context.references(block, path)
            for site in (*references.found, *references.shared)[:1]:
                name = format_path(path)
                message = (
                    f"{site.place} reads its {name}, which {self._name} does not have. Change that by hand."
                )
                yield blocker(block, f"reader of {name}", message)

    def _gone_from(self, block: Declaration) -> list[AttributePath]:
        """The members that its type loses, and whose names occur in the project."""
        if (type_ := block.schema_type) not in self._gone:
            new = schema(self._workspace, block, self._new)
            self._gone[type_] = [
                (*(step for parent in filter(None, where.split(".")) for step in (parent, 0)), name)
                for where, members in schema(self._workspace, block, self._old).items()
                if where in new
                for name in members.keys() - new[where].keys()
                if self._search.mentions(name)
            ]
            self._gone[type_].sort(key=str)
        return self._gone[type_]

    def _calls(self, module: Module) -> Iterator[UpgradeItem]:
        for call in module.declarations("module"):
            callee, _ = self._workspace.calls.callee(call)
            if callee is None or not callee.editable:
                yield from self._remote.items(call)
            elif callee is not self._before.module(callee.folder) or not self._is_as_before(call):
                original = self._before.module(module.folder).declaration("module", call.name)
                known = set(_call_flaws(self._before, original)) if original else set()
                for flaw in _call_flaws(self._workspace, call):
                    if flaw not in known:
                        yield blocker(call, flaw, f"After the edits, the module {flaw}. Change it by hand.")

    def _is_as_before(self, block: Declaration) -> bool:
        earlier = self._before.module(block.module.folder)
        if earlier is block.module:
            return True
        if block.kind == "locals":
            return any(each.text == block.text for each in earlier.declarations("locals"))
        original = earlier.declaration(block.kind, *block.labels)
        return original is not None and original.text == block.text

    def _dangling(self, module: Module) -> Iterator[UpgradeItem]:
        """References that the edits have written or left, to what is not declared."""
        earlier = self._before.module(module.folder)
        for old in blocks_of(earlier, self._context.hop.provider):
            if not any(module.declaration(kind, *old.labels) for kind in KINDS):
                holders = (each for each in module.holders(name_of(old)) if each.kind in _REFERRING)
                for holder in holders:
                    message = f"It refers to {old.address}, which the edits have replaced. Change it by hand."
                    yield blocker(holder, old.address, message)
        for block in (each for kind in _REFERRING for each in module.declarations(kind)):
            found = () if self._is_as_before(block) else _undeclared(self._workspace, block)
            for name in sorted({name for name in found if not earlier.mentions(name)}):
                yield blocker(block, name, f"After the edits it refers to {name}, which is not declared.")


def _call_flaws(workspace: Workspace, call: Declaration) -> Iterator[str]:
    callee, _ = workspace.calls.callee(call)
    if callee is None or not callee.check():
        return
    variables = {variable.name: variable for variable in callee.declarations("variable")}
    passed = call.attribute_names()
    yield from (
        f"has no variable {name}" for name in passed if name not in variables and name not in OF_ANY_CALL
    )
    for name, variable in variables.items():
        if name not in passed and variable.attribute("default") is None:
            yield f"requires {name}"


def _undeclared(workspace: Workspace, block: Declaration) -> Iterator[str]:
    module = block.module
    for kind, label in set(_REFERENCE.findall(block.text)):
        name = f"{kind}.{label}"
        if (kind == "var" and not module.declaration("variable", label)) or (
            kind == "local" and not module.local(label)
        ):
            yield name
        elif kind == "module" and (call := module.declaration("module", label)) and not call.repetition:
            callee, _ = workspace.calls.callee(call)
            for reference in module.references(name).get(block, ()) if callee and callee.editable else ():
                output = constant_step(reference.parent.node) if reference.parent else None
                if callee and output and callee.check() and not callee.declaration("output", output):
                    yield f"{name}.{output}"
