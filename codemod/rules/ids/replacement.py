"""Keeps a new id from replacing the resource that it is written into.

The provider compares the id with the one in the state letter by letter, and takes an unknown one for a
change. Where either may happen, the id is ignored. A postcondition then stops a plan in which it names
another object, so that the ignore hides no change that is meant.
"""

import re
from collections.abc import Mapping

from codemod.edit import Edit, IgnoreChanges, InsertBlock, code_of, new_block
from codemod.rules.context import Context
from codemod.rules.finding import Refusal
from codemod.rules.ids.agreement import instances
from codemod.rules.ids.lookups import Code
from codemod.rules.ids.places import has_unseen_callers, with_callers
from codemod.rules.ids.table import Form, IdRow
from codemod.syntax import Expression, Site, quote
from codemod.terraform import Declaration, EvaluationLimit, Instance

_CONDITIONS = ">= 1.2"


def why_ignored(context: Context, block: Declaration, row: IdRow, form: Form, code: Code) -> str:
    """What may make the id replace the resource, if anything."""
    workspace = context.workspace
    if block.kind != "resource" or not workspace.knowledge.replaces(block.type, (row.new,)):
        return ""
    if any(block.ignored.covers((name,)) for name in (*row.old, row.new)):
        return ""
    read = {owner.module for owner in code.owners if owner.kind != "resource"}
    read |= {block.module} if code.lookups else set()
    if any(has_unseen_callers(workspace, module) for module in read):
        return "a caller's depends_on can leave it unknown in a plan"
    if not row.any_case:
        return ""
    spelt = _are_spelt_alike(context, block, form) if context.evidence.plans else {None}
    # A resource that is made here passes its own spelling on to what is made in it.
    if False in spelt or (
        None in spelt and (read or any(_is_imported(context, each) for each in (block, *code.owners)))
    ):
        return "the state may spell its resource group in another case"
    return ""


def is_same(row: IdRow, code: str) -> str:
    return f"lower(self.{row.new}) == lower({code})"


def has_parts(row: IdRow, given: Mapping[str, Site[Expression]]) -> str:
    """The condition that the id has the values of these old arguments in it."""
    parts = (
        f'lower(split("/", self.{row.new})[{row.segments[old]}]) == lower({code_of(site)})'
        for old, site in given.items()
    )
    return " && ".join(parts)


def ignore_edits(context: Context, block: Declaration, argument: str, condition: str, why: str) -> list[Edit]:
    """Raises Refusal."""
    if block.ignored.fault:
        raise Refusal(block.ignored.fault)
    reason = f"Ignored because {why}, which would replace this."
    ignore = IgnoreChanges(block.ignored.site, ((argument,),), reason)
    has_lifecycle = block.site.node.body.blocks("lifecycle") or block.ignored.site != block.site
    if has_lifecycle or not _can_check(context, block):
        return [ignore, *check_edits(context, block, argument, condition)]
    ignored = f"# {reason}\nignore_changes = [{argument}]"
    return [InsertBlock(block.site, new_block("lifecycle", ignored, _postcondition(argument, condition)))]


def check_edits(context: Context, block: Declaration, argument: str, condition: str) -> list[Edit]:
    """An override file may not hold a postcondition, so it goes into the block itself."""
    if not _can_check(context, block):
        return []
    postcondition = _postcondition(argument, condition)
    if lifecycle := block.site.node.body.blocks("lifecycle"):
        return [InsertBlock(block.site.at(lifecycle[0]), postcondition)]
    return [InsertBlock(block.site, new_block("lifecycle", postcondition))]


def _can_check(context: Context, block: Declaration) -> bool:
    scopes = context.workspace.scopes_of(block.module)
    return all(scope.terraform_versions.newest_is(_CONDITIONS) for scope in scopes)


def _postcondition(argument: str, condition: str) -> str:
    message = quote(f"{argument} has changed. Use -replace to move this resource.")
    return new_block("postcondition", {"condition": condition, "error_message": message})


def _are_spelt_alike(context: Context, block: Declaration, form: Form) -> set[bool | None]:
    """For the instances: whether the new id has the group as the state has it. None where no plan tells."""
    try:
        pairs = [
            (_live_group(context, each), _new_group(context, each, form))
            for each in instances(context.workspace, block)
        ]
    except EvaluationLimit:
        return {None}
    return {live == new if live and new else None for live, new in pairs} or {None}


def _new_group(context: Context, instance: Instance, form: Form) -> str | None:
    if not form.owner:
        return instance["resource_group_name"].string
    by, name = next(iter(form.match.items()))
    owner = instance[by].target(form.owner, attribute=name)
    return _live_group(context, owner) or owner["resource_group_name"].string if owner else None


def _live_group(context: Context, instance: Instance) -> str | None:
    evidence = context.evidence
    for attribute in () if evidence.is_ambiguous(instance) else ("resource_manager_id", "id"):
        id_ = evidence.live(instance, (attribute,))
        if isinstance(id_, str) and id_.startswith("/subscriptions/") and id_.count("/") > 4:
            return id_.split("/")[4]
    return None


def _is_imported(context: Context, block: Declaration) -> bool:
    """It then has the spelling of whoever typed its id, which its zone or its records need not share."""
    callers = with_callers(context.workspace, block.module)
    targets = (each.expression("to") for module in callers for each in module.declarations("import"))
    pattern = re.compile(rf"(?<![\w-]){re.escape(block.address)}(?![\w-])")
    return any(site and pattern.search(site.text) for site in targets)
