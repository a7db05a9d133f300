import re

from codemod import AttributeChange, Documentation, Harm, IgnoreRule, Row, symptoms

_BY_POLICY = r"(?i)by[-_]?(azure[-_]?)?policy"


def _is_from_a_policy(change: AttributeChange) -> bool:
    name = change.live.get("name") if isinstance(change.live, dict) else None
    named_so = isinstance(name, str) and re.search(_BY_POLICY, name) is not None
    return symptoms.removed(change) and named_so


class PolicyDnsZoneGroup(IgnoreRule):
    name = "policy-dns-zone-group"
    harm = Harm.DISRUPTS
    why_ignored = "A policy links the endpoint to DNS."
    doc = Documentation(
        summary="A policy links a private endpoint to DNS, and the next apply removes the link.",
        cause="Landing zones deploy a private DNS zone group to each endpoint by policy. The code has none, "
        "so the plan removes it, and the name stops resolving.",
        edit="Ignores `private_dns_zone_group`; declaring it would need rights on the central zones. Safe "
        "where the group's name says that a policy made it, as `deployedByPolicy` does, where the plan "
        "records that it was added outside Terraform, or where the `--applied` revision lacks it too. "
        "Otherwise unsafe: someone may have deleted the group from the code.",
        effect="A missing or wrong DNS link no longer shows in a plan.",
        example="+  lifecycle {\n+    ignore_changes = [private_dns_zone_group]\n+  }",
        link="https://github.com/hashicorp/terraform-provider-azurerm/issues/24681",
        versions="azurerm 2.15 or later",
    )
    rows = tuple(
        Row(
            types=["azurerm_private_endpoint"],
            versions=">= 2.15",
            needs_plan=True,
            ignore=["private_dns_zone_group"],
            only_unset=True,
            symptom=symptom,
            problem="The plan removes a DNS zone group that the code lacks, and the endpoint's name stops "
            "resolving.",
            effect="A missing or wrong DNS link will no longer show.",
            expected=symptom is _is_from_a_policy,
        )
        for symptom in (_is_from_a_policy, symptoms.removed)
    )
