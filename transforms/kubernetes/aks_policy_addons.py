from collections.abc import Iterator

from codemod import (
    AttributeChange,
    Context,
    Documentation,
    Finding,
    Fix,
    Harm,
    Instance,
    Option,
    Refusal,
    Resource,
    Safety,
    ignore,
    left_out,
)
from codemod.rules import DeclareLive, Live
from transforms.kubernetes.clusters import CLUSTER

WORKSPACE = "log_analytics_workspace_id"


def _is_switched_off(cluster: Instance, change: AttributeChange) -> bool:
    """Code that has a switch for the add-on has made a choice, unless the plan blames someone else."""
    name = str(change.path[0])
    has_switch = bool(cluster.block_sites(name)) or cluster[name].boolean is False
    return has_switch and not change.confirmed_drift


class AksPolicyAddons(DeclareLive):
    name = "aks-policy-addons"
    harm = Harm.DISRUPTS
    keywords = (CLUSTER,)
    options = {  # noqa: RUF012
        "strategy": Option("`ignore` leaves the add-ons to the team that owns them.", ("declare", "ignore"))
    }
    why_ignored = "Turned on outside Terraform, as by Azure Policy."
    doc = Documentation(
        summary="Azure Policy turns on Defender, monitoring or the policy add-on, and the plan turns it off.",
        cause="A policy assignment enables the add-on on each cluster. The code does not have it, so every "
        "apply removes the protection until the policy runs again.",
        edit="Declares `microsoft_defender`, `oms_agent` or `azure_policy_enabled` with the live values. "
        "Only with a plan, as these are paid features. Safe if the plan records that it was turned on "
        "outside Terraform, or with `--applied` where the code has no switch for it.",
        effect="Nothing to apply. With `ignore`, a plan no longer shows the add-on being turned off.",
        example='+  microsoft_defender {\n+    log_analytics_workspace_id = "/subscriptions/..."\n+  }',
        link="https://github.com/Azure/terraform-azurerm-aks/issues/329",
        versions="azurerm 3.0 or later; Defender from 3.3",
    )
    rows = (
        Live(
            CLUSTER,
            ("microsoft_defender", 0),
            "The plan turns off Microsoft Defender, which is on in Azure.",
            (WORKSPACE,),
            _is_switched_off,
        ),
        Live(
            CLUSTER,
            ("oms_agent", 0),
            "The plan turns off the monitoring agent, which is on in Azure.",
            (WORKSPACE, "msi_auth_for_monitoring_enabled"),
            _is_switched_off,
        ),
        Live(
            CLUSTER,
            ("azure_policy_enabled",),
            "The plan turns off the Azure Policy add-on, which is on in Azure.",
            may_be_meant=_is_switched_off,
        ),
    )

    def check(self, context: Context) -> Iterator[Finding]:
        if context.options.get("strategy") != "ignore":
            yield from super().check(context)
            return
        for resource in context.resources(CLUSTER):
            for row in self.rows:
                if clusters := [cluster for cluster in resource.instances if row.change(context, cluster)]:
                    yield _ignored(resource, row, clusters)


def _ignored(resource: Resource, row: Live, clusters: list[Instance]) -> Finding:
    name = str(row.path[0])
    try:
        edit = ignore(clusters[0], [(name,)])
    except Refusal as refusal:
        return Finding(resource.block, f"{row.problem} It cannot be ignored: {refusal}.", subject=name)
    effect = f"No plan will show {name} being turned on or off, in any cluster of this block."
    safety = Safety.UNSAFE if left_out(clusters) else Safety.SAFE
    fix = Fix((edit,), safety, effect, resolves=tuple((cluster, (name,)) for cluster in clusters))
    return Finding(resource.block, row.problem, fix, subject=name)
