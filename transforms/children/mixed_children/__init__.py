from collections.abc import Iterator

from codemod import (
    Context,
    Documentation,
    Finding,
    Fix,
    Harm,
    InsertAfter,
    Instance,
    Option,
    Refusal,
    Resource,
    Safety,
    Transform,
)
from codemod.rules import listed
from transforms.children.mixed_children.extraction import extract
from transforms.children.mixed_children.families import FAMILIES, Family

IMPORTS = (
    "The fix moves the inline blocks into resources of their own. The next apply imports them, and deletes "
    "nothing. Remove the import blocks after it: they fail wherever the parent does not exist yet."
)
UNSET = (
    "The fix removes the empty list. This resource then no longer deletes such items, not even those that "
    "someone adds by hand."
)


class MixedChildren(Transform):
    name = "mixed-children"
    harm = Harm.DISRUPTS
    keywords = tuple(family.child for family in FAMILIES)
    options = {  # noqa: RUF012
        "strategy": Option(
            ("`extract` offers an unsafe fix, which moves inline blocks into resources of their own."),
            ("report", "extract"),
        )
    }
    doc = Documentation(
        summary=(
            "Rules, routes or policies are set both inline and as separate resources, and each kind undoes "
            "the other."
        ),
        cause=(
            "Inline access policies, security rules, routes, subnets, DNS servers and storage network "
            "rules are the parent's whole list. Its update deletes what standalone resources added, and "
            "the next apply adds it again. An explicit `= []` counts too."
        ),
        edit='None by default. With `strategy = "extract"`, an unsafe fix removes an empty list, or moves '
        "plain `security_rule`, `route` and `access_policy` blocks of a root module into resources with "
        "`import` blocks (Terraform 1.6). It never ignores them, which would freeze the inline rules.",
        effect=IMPORTS,
        example='-  route {\n-    name = "out"\n-  }\n }\n+\n+resource "azurerm_route" "main_out" {',
        link="https://github.com/hashicorp/terraform-provider-azurerm/issues/13977",
    )

    def check(self, context: Context) -> Iterator[Finding]:
        for family in FAMILIES:
            if not _may_be_mixed(context, family):
                continue
            for resource in context.resources(family.parent):
                mixed = {
                    parent: own
                    for parent in resource.instances
                    if parent.has(family.inline)
                    and (own := _standalone(family, parent))
                    and _has_inline(family, parent)
                }
                if mixed:
                    yield _finding(context, family, resource, mixed)
                else:
                    context.skip(resource.block, f"{family.inline} is not mixed with {family.child}")


def _may_be_mixed(context: Context, family: Family) -> bool:
    """Nearly every project has a network and subnets, and need not be evaluated for that."""
    workspace = context.workspace
    return bool(workspace.seen_modules(family.child)) and any(
        block.attribute(family.inline) or block.block_sites(family.inline)
        for module in workspace.seen_modules(family.parent)
        for block in module.of_type("resource", family.parent)
    )


def _has_inline(family: Family, parent: Instance) -> bool:
    if parent.partial or parent.ignores((family.inline,)):
        return False
    if parent.attribute(family.inline):
        return parent[family.inline].not_null
    return any(block.certain or not parent.certain for block in parent.nested(family.inline))


def _standalone(family: Family, parent: Instance) -> list[Instance]:
    scope = parent.scope
    children = (child for each in scope.workspace.resources(family.child) for child in each.instances)
    return [
        child for child in children if child.scope.config is scope.config and family.belongs(child, parent)
    ]


def _finding(
    context: Context, family: Family, resource: Resource, mixed: dict[Instance, list[Instance]]
) -> Finding:
    parent = next(iter(mixed))
    children = [child for own in mixed.values() for child in own]
    names = listed(child.block.address for child in children)
    problem = (
        f"{family.inline} is set inline, so an update of this resource can undo {names}, and the reverse."
    )
    advice = f"Keep only one kind: move the inline part to {family.child}."
    try:
        edits = extract(family, parent, children)
    except Refusal as refusal:
        return Finding(
            resource.block, f"{problem} {advice} There is no fix, because {refusal}.", subject=family.inline
        )
    if context.options.get("strategy") != "extract":
        advice += ' The setting strategy = "extract" offers that as an unsafe fix.'
        return Finding(resource.block, f"{problem} {advice}", subject=family.inline)
    effect = IMPORTS if any(isinstance(edit, InsertAfter) for edit in edits) else UNSET
    resolves = tuple((each, (family.inline,)) for each in mixed)
    return Finding(
        resource.block,
        problem,
        Fix(tuple(edits), Safety.UNSAFE, effect, resolves=resolves),
        subject=family.inline,
    )
