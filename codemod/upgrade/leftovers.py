"""What the new major would still reject once the steps are done, so that nothing they miss goes unseen."""

from collections.abc import Iterator

from codemod.rules.upgrades import Need, UpgradeContext, UpgradeItem
from codemod.syntax import AttributePath, Block, Site, format_path
from codemod.terraform import Declaration, Module, Versions, Workspace
from codemod.terraform.analysis.validation import OF_ANY_CALL, OF_ANY_RESOURCE, Validator
from codemod.terraform.config.declarations import name_of
from codemod.terraform.config.references import constant_step, names_in
from codemod.terraform.config.schemas import Blocks
from codemod.terraform.eval.requirements import provider_constraints
from codemod.upgrade.roots import of_major

_KINDS = ("resource", "data")
_REFERRING = ("resource", "data", "module", "output", "locals")


class Leftovers:
    """`before` is the project as it was. What was wrong with it then is not the upgrade's concern."""

    def __init__(self, context: UpgradeContext, before: Workspace) -> None:
        self._context, self._before, self._workspace = context, before, context.workspace
        self._new = Versions.parse(context.hop.tested)
        self._old = of_major(context.hop.major - 1)
        self._name = f"{context.hop.provider} {context.hop.major}"
        self._gone: dict[str, list[AttributePath]] = {}
        self._foreign: dict[Module, str | None] = {}

    def items(self) -> Iterator[UpgradeItem]:
        for module in self._context.modules():
            for block in self._blocks(module):
                yield from self._in_block(block)
                yield from self._readers(block)
            yield from self._calls(module)
            if module is not self._before.module(module.folder):
                yield from self._dangling(module)

    def _blocks(self, module: Module) -> Iterator[Declaration]:
        prefix = f"{self._context.hop.provider}_"
        for kind in _KINDS if module.mentions(prefix) else ():
            yield from (block for block in module.declarations(kind) if block.type.startswith(prefix))

    def _schema(self, block: Declaration, releases: Versions) -> Blocks:
        schema = self._workspace.knowledge.schema_of(_type(block))
        return schema.blocks(_type(block), releases) if schema else {}

    def _in_block(self, block: Declaration) -> Iterator[UpgradeItem]:
        flaws = list(self._flaws(block, self._new))
        original = self._before.module(block.module.folder).declaration(block.kind, *block.labels)
        known = set(self._flaws(original, self._old)) if flaws and original else set()
        for flaw in flaws:
            if flaw not in known:
                yield _blocker(block, flaw, f"{self._name} {flaw}. Change it by hand.")

    def _flaws(self, block: Declaration, releases: Versions) -> Iterator[str]:
        """Each as words that can follow the provider's name."""
        blocks = self._schema(block, releases)
        if not blocks:
            if self._schema(block, Versions()):
                yield f"has no {_type(block)}"
            return
        # A nested block in JSON looks like an argument, so only its name is checked.
        yield from dict.fromkeys(_body_flaws(list(block.sites), "", blocks))
        if "ignore_changes" in block.text and block.module.editable:
            validator = Validator(self._workspace.knowledge, _type(block), releases)
            unknown = filter(None, map(validator.first_unknown, block.ignored.paths))
            yield from (f"has no {name}, which ignore_changes names" for name in unknown)

    def _readers(self, block: Declaration) -> Iterator[UpgradeItem]:
        for path in self._gone_from(block):
            references = self._context.references(block, path)
            for site in (*references.found, *references.shared)[:1]:
                name = format_path(path)
                message = (
                    f"{site.path.name}:{site.line} reads its {name}, which {self._name} does not have. "
                    "Change that by hand."
                )
                yield _blocker(block, f"reader of {name}", message)

    def _gone_from(self, block: Declaration) -> list[AttributePath]:
        """The members that its type loses, and whose names occur in the project."""
        if (type_ := _type(block)) not in self._gone:
            new = self._schema(block, self._new)
            self._gone[type_] = [
                (*(step for parent in filter(None, where.split(".")) for step in (parent, 0)), name)
                for where, members in self._schema(block, self._old).items()
                if where in new
                for name in members.keys() - new[where].keys()
                if self._workspace.mentioning(name)
            ]
            self._gone[type_].sort(key=str)
        return self._gone[type_]

    def _calls(self, module: Module) -> Iterator[UpgradeItem]:
        for call in module.declarations("module"):
            callee, _ = self._workspace.calls.callee(call)
            if callee is None or not callee.editable:
                yield from self._of_foreign(call)
            elif callee is not self._before.module(callee.folder) or not self._is_as_before(call):
                original = self._before.module(module.folder).declaration("module", call.name)
                known = set(_call_flaws(self._before, original)) if original else set()
                for flaw in _call_flaws(self._workspace, call):
                    if flaw not in known:
                        yield _blocker(call, flaw, f"After the edits, the module {flaw}. Change it by hand.")

    def _of_foreign(self, call: Declaration) -> Iterator[UpgradeItem]:
        """Each root may have installed another copy."""
        callees = [callee for callee, _ in self._workspace.calls.callees(call)]
        if why := next(filter(None, map(self._why_unfit, filter(None, callees))), None):
            message = f"The module {why}. Move to a version of it that supports {self._name}."
            yield _blocker(call, "module", message)
        elif not all(each and not (each.partial and not provider_constraints(each)) for each in callees):
            message = (
                f"The module's code was not seen. Check that it supports {self._name}. "
                "tfmend can do that after `terraform get`, or with --fetch-modules."
            )
            yield UpgradeItem(call, "module", message, need=Need.NOTE)

    def _why_unfit(self, callee: Module) -> str | None:
        if callee not in self._foreign:
            self._foreign[callee] = next(self._objections(callee), None)
        return self._foreign[callee]

    def _objections(self, callee: Module) -> Iterator[str]:
        hop, modules = self._context.hop, list(self._workspace.calls.tree(callee))
        for constraint in (each for module in modules for each in provider_constraints(module)):
            admitted = Versions.parse(constraint.text) & Versions.parse(f">= {hop.oldest}")
            if constraint.provider == hop.provider and not admitted:
                yield f'requires {hop.provider} "{constraint.text}"'
        for block in (each for module in modules if not module.partial for each in self._blocks(module)):
            if flaws := list(self._flaws(block, self._new)):
                known = set(self._flaws(block, self._old))
                yield from (f"has {block.address}, but {self._name} {f}" for f in flaws if f not in known)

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
        for old in self._blocks(earlier):
            if not any(module.declaration(kind, *old.labels) for kind in _KINDS):
                holders = (each for each in module.holders(name_of(old)) if each.kind in _REFERRING)
                for holder in holders:
                    message = f"It refers to {old.address}, which the edits have replaced. Change it by hand."
                    yield _blocker(holder, old.address, message)
        for block in (each for kind in _REFERRING for each in module.declarations(kind)):
            if not self._is_as_before(block):
                for name in sorted(
                    set(_undeclared(self._workspace, block)) - self._undeclared_in(earlier, block)
                ):
                    yield _blocker(
                        block, name, f"After the edits it refers to {name}, which is not declared."
                    )

    def _undeclared_in(self, earlier: Module, block: Declaration) -> set[str]:
        originals = (each for each in earlier.declarations(block.kind) if each.labels == block.labels)
        return {name for each in originals for name in _undeclared(self._before, each)}


def _type(block: Declaration) -> str:
    return block.type if block.kind == "resource" else f"{block.kind}.{block.type}"


def _blocker(block: Declaration, subject: str, message: str) -> UpgradeItem:
    return UpgradeItem(block, subject, message, need=Need.BLOCKER)


def _body_flaws(layers: list[Site[Block]], where: str, blocks: Blocks) -> Iterator[str]:
    members, prefix = blocks.get(where), f"{where}." if where else ""
    if not members:
        return
    written = set()
    for layer in layers:
        for item in layer.node.body.items:
            name = item.kind if isinstance(item, Block) else item.name
            written.add(name)
            if (member := members.get(name)) is None:
                if where or name not in OF_ANY_RESOURCE:
                    yield f"has no {prefix}{name}"
            elif member.read_only:
                yield f"does not let {prefix}{name} be set"
            elif isinstance(item, Block) and not member.is_block:
                yield f"takes {prefix}{name} as an argument, not as a block"
            elif isinstance(item, Block):
                for content in item.body.blocks("content") if item.type == "dynamic" else (item,):
                    yield from _body_flaws([layer.at(content)], prefix + name, blocks)
    yield from (
        f"requires {prefix}{name}" for name, m in members.items() if m.required and name not in written
    )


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
    for name in {name for site in block.sites for name in names_in(site.node)}:
        kind, _, label = name.partition(".")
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
