"""Makes those edits of the next major upgrade that the provider in use accepts already."""

from collections.abc import Iterator
from functools import cache, partial, reduce

from codemod import Context, Declaration, Documentation, Finding, Harm, Module, Row, Transform, Versions
from codemod.rules import Need, is_library, provider_constraints


class Deprecated(Transform):
    name = "deprecated"
    harm = Harm.POLICY
    keywords = ("azurerm",)
    opt_in = True
    doc = Documentation(
        summary="Replaces what the next major release of azurerm drops, where the release in use allows it.",
        cause=(
            "azurerm brings a new name some releases before it drops the old one, and warns of the old one "
            "in every plan. This rule runs only when `--select` or `select` names it."
        ),
        edit=(
            "Makes the renames, inversions, reshapes and removals of `tfmend upgrade` that the release in "
            "use accepts, with every reference and ignore. It raises no constraint and states no default. "
            "The fix is unsafe where a library's constraints, or constraints that span two majors, admit an "
            "older release."
        ),
        effect="Nothing to apply: the new form means what the old one did.",
        example="-  enable_https_traffic_only  = true\n+  https_traffic_only_enabled = true",
        link="https://registry.terraform.io/providers/hashicorp/azurerm/latest/docs/guides/5.0-upgrade-guide",
        versions="3.x and 4.x",
    )

    def check(self, context: Context) -> Iterator[Finding]:
        # Late: no other rule needs these tables.
        from codemod.rules.rows.blocks import as_finding
        from transforms.upgrade.changes import CHANGES

        in_use = cache(partial(_in_use, context))
        for major, table in CHANGES.items():
            modules = context.workspace.mentioning("azurerm")
            modules = [each for each in modules if min(one.newest for one in in_use(each))[0] == major - 1]

            def is_due(row: Row, block: Declaration) -> bool:
                accept = (each.newest_is(f">= {row.since}") for each in in_use(block.module))
                return bool(row.since and row.rewrite and row.rewrite.is_deprecation) and all(accept)

            for row, item in table.items_by_row(context, modules, is_due):
                outcome = (
                    "The next apply may change it." if item.need is Need.BLOCKER else "Nothing to apply."
                )
                effect = f"{outcome} The result needs azurerm {row.since} or later."
                doubt = _doubt(context, item.block.module, in_use(item.block.module), row.since)
                yield as_finding(item, effect, doubt, respells=True)


def _in_use(context: Context, module: Module) -> set[Versions]:
    """For each root that loads a module, or else by its own constraints."""
    own = (Versions.parse(each.text) for each in provider_constraints(module) if each.provider == "azurerm")
    found = {scope.provider_versions("azurerm") for scope in context.workspace.scopes_of(module)}
    return found or {reduce(Versions.narrowed, own, Versions())}


def _doubt(context: Context, module: Module, in_use: set[Versions], since: str) -> str:
    workspace = context.workspace
    has_callers = is_library(workspace, module) or any(
        each.config.library for each in workspace.scopes_of(module)
    )
    for releases in sorted(in_use, key=str):
        if not releases.must_be(f">= {since}") and (has_callers or releases.oldest[0] < releases.newest[0]):
            return f"a release before {since} may be in use: raise the constraint, or pass --azurerm-version"
    return ""
