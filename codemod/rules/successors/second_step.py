"""Holds the bump until a change of type is applied, and then removes the blocks that made it."""

from collections.abc import Iterator, Mapping

from codemod.edit import Remove
from codemod.rules.ids.lookups import Lookup
from codemod.rules.ids.places import Located, with_callers
from codemod.rules.successors.imports import TERRAFORM, description
from codemod.rules.successors.table import TypeRow
from codemod.rules.upgrades import Need, UpgradeContext, UpgradeItem
from codemod.syntax import static_path
from codemod.terraform import Declaration, Module
from codemod.terraform.config.declarations import name_of


def second_step(
    context: UpgradeContext, rows: Mapping[str, TypeRow], subscription: Lookup
) -> Iterator[UpgradeItem]:
    hop, done = context.hop, []
    for module in context.modules():
        for removed in module.declarations("removed") if module.mentions("removed") else ():
            site = removed.expression("from")
            type_, name, *rest = (*map(str, (site and static_path(site.node)) or ()), "", "")[:3]
            if (row := rows.get(type_)) is None or any(rest):
                continue
            if _is_applied(context, module, type_, name):
                done += [removed, *_helpers(context, module, [f"{each}.{name}" for each in row.successors])]
                continue
            message = (
                f"Step 1 of 2 is written. Apply it on {hop.provider} {hop.major - 1} in every environment, "
                f"with Terraform {TERRAFORM} or later: {hop.provider} {hop.major} cannot read the old type "
                "in a state. Then commit, and run tfmend again with --applied HEAD, or with --plan and a "
                "new JSON plan."
            )
            if context.unsafe_fixes:
                message += (
                    " --unsafe-fixes raises the constraints already, which makes that plan fail. "
                    "Take that back, or start again with --change-types in its place."
                )
            yield UpgradeItem(removed, f"{type_}.{name}", message, need=Need.APPLY_FIRST)
    if done:
        going = dict.fromkeys(done)
        going |= dict.fromkeys(_left_unused(going, subscription))
        message = "Step 2 of 2: the change of type is applied, so its `removed` and `import` blocks go."
        edits = tuple(Remove(block.site) for block in going)
        yield UpgradeItem(done[0], "applied", message, edits, Need.NOTE, since="0")


def _is_applied(context: UpgradeContext, module: Module, type_: str, name: str) -> bool:
    """Plans decide if there are any for it. Each configuration then needs one."""
    evidence, history = context.evidence, context.history
    roots = {scope.root for scope in context.workspace.scopes_of(module) if not scope.config.library}
    plans = [plan for plan in evidence.plans if roots.intersection(evidence.bound[plan.name])]
    if any(plan.managed is not None and (type_, name) in plan.managed for plan in plans):
        return False
    if history.is_declared and history.had_block(module, "resource", type_, name) is False:
        return True
    whole = [plan for plan in plans if plan.managed is not None and plan.complete]
    shown = {root for plan in whole for root in evidence.bound[plan.name]}
    return bool(roots) and roots <= shown and len(whole) >= len(roots)


def _helpers(context: UpgradeContext, module: Module, successors: list[str]) -> Iterator[Declaration]:
    """The imports of a successor in this module, and the outputs that pass its id up."""
    workspace = context.workspace
    for caller in with_callers(workspace, module):
        for block in caller.declarations("import"):
            if _target(context, block) in [(module, each) for each in successors]:
                yield block
        for output in caller.outputs:
            is_named = output.constant("description") in [description(each) for each in successors]
            if is_named and _leads_to(context, output, module):
                yield output


def _leads_to(context: UpgradeContext, output: Declaration, module: Module) -> bool:
    """Two modules may each have a resource of one address."""
    if output.module is module:
        return True
    calls = (
        call
        for call in output.module.declarations("module")
        if output in output.module.holders(name_of(call))
    )
    callees = (context.workspace.calls.callee(call)[0] for call in calls)
    return not set(with_callers(context.workspace, module)).isdisjoint(callees)


def _target(context: UpgradeContext, block: Declaration) -> tuple[Module | None, str]:
    site = block.expression("to")
    module: Module | None = block.module
    names = [step.key for step in Located(site, block).traversal()[1] if step.is_attribute] if site else []
    names.insert(0, site.text.partition(".")[0] if site else "")
    while module and len(names) > 2 and names[0] == "module":
        call = module.declaration("module", names[1] or "")
        module, names = context.workspace.calls.callee(call)[0] if call else None, names[2:]
    return module, ".".join(filter(None, names))


def _left_unused(going: Mapping[Declaration, None], lookup: Lookup) -> Iterator[Declaration]:
    for module in dict.fromkeys(block.module for block in going):
        for data in module.of_type("data", lookup.type):
            holders = module.holders(name_of(data))
            if holders and all(holder in going for holder in holders):
                yield data
