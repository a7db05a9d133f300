from codemod import AttributeChange, Documentation, Harm, IgnoreRule, Key, Row, symptoms

# The rules for apps and web tests know what to do with these.
LINKS = ("hidden-link: /app-insights-", "hidden-link:/subscriptions/")


def _is_removed(change: AttributeChange) -> bool:
    key = change.path[-1]
    return isinstance(key, Key) and not key.startswith(LINKS) and symptoms.removed(change)


class PolicyTags(IgnoreRule):
    name = "policy-tags"
    harm = Harm.NOISE
    doc = Documentation(
        summary="A policy adds tags, and every plan removes them.",
        cause="Azure Policy appends tags or copies them from the resource group, and some services add their "
        "own. The provider has no setting to leave them alone.",
        edit="Ignores the keys that the plan removes, never all tags. Safe where the plan records that a tag "
        "was added outside Terraform. Otherwise unsafe: a tag that a policy added at creation looks just "
        "like one that was deleted from the code. If you know your policy's keys, a custom rule in "
        "tfmend.toml covers every resource without a plan.",
        effect="Those keys are hidden, and setting one in the code later plans nothing.",
        example='+  lifecycle {\n+    ignore_changes = [tags["CostCenter"]]\n+  }',
        link="https://github.com/hashicorp/terraform-provider-azurerm/issues/22304",
        versions="all, with Terraform 0.14 or later",
    )
    rows = (
        Row(
            subject="added",
            types=["azurerm_*"],
            needs_plan=True,
            ignore=["tags"],
            narrow=True,
            only_unset=True,
            symptom=lambda change: _is_removed(change) and symptoms.from_outside(change),
            problem="The plan removes {paths}, which something outside Terraform has added.",
            effect="Changes of {paths} will be ignored.",
        ),
        Row(
            subject="removed",
            types=["azurerm_*"],
            needs_plan=True,
            ignore=["tags"],
            narrow=True,
            only_unset=True,
            symptom=lambda change: _is_removed(change) and not symptoms.from_outside(change),
            problem="The plan removes {paths}, which a policy may have added.",
            effect="Changes of {paths} will be ignored.",
            doubt="a tag may have been deleted from the code on purpose",
        ),
    )
