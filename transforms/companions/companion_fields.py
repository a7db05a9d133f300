"""What the rows of the TOML file beside this one cannot say."""

from pathlib import Path

from codemod import Context, Instance, conditions
from codemod.rules import built_in_rule


def has_only_declared_cidrs(context: Context, group: Instance) -> conditions.Verdict:
    declared = {
        item["cidr"].string
        for resource in context.workspace.resources("azurerm_ip_group_cidr")
        for item in resource.instances
        if item["ip_group_id"].target() is group
    }
    live = context.evidence.live(group, ("cidrs",))
    holds = isinstance(live, list) and all(isinstance(cidr, str) and cidr in declared for cidr in live)
    return conditions.Verdict(holds, "" if holds else "no plan shows that all of its addresses are declared")


RULE = built_in_rule(Path(__file__).with_suffix(".toml"), has_only_declared_cidrs=has_only_declared_cidrs)
