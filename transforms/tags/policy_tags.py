from collections.abc import Callable

from codemod import AttributeChange, Documentation, Harm, IgnoreRule, Key, Row, symptoms

# The rules for apps and web tests know what to do with these.
LINKS = ("hidden-link: /app-insights-", "hidden-link:/subscriptions/")


def _is_removed(change: AttributeChange) -> bool:
    key = change.path[-1]
    return isinstance(key, Key) and not key.startswith(LINKS) and symptoms.removed(change)


def _is_added(change: AttributeChange) -> bool:
    return _is_removed(change) and symptoms.from_outside(change)


def _is_unexplained(change: AttributeChange) -> bool:
    return _is_removed(change) and not symptoms.from_outside(change)


def _row(subject: str, symptom: Callable[[AttributeChange], bool], problem: str) -> Row:
    return Row(
        subject=subject,
        types=["azurerm_*"],
        needs_plan=True,
        ignore=["tags"],
        narrow=True,
        only_unset=True,
        symptom=symptom,
        problem=problem,
        effect="Terraform will no longer change or remove {paths}.",
    )


class PolicyTags(IgnoreRule):
    name = "policy-tags"
    harm = Harm.NOISE
    why_ignored = "Added outside Terraform, as by Azure Policy."
    doc = Documentation(
        summary="A policy adds tags, and every plan removes them.",
        cause="Azure Policy appends tags or copies them from the resource group, and some services add their "
        "own. The provider has no setting to leave them alone.",
        edit="Ignores the keys that the plan removes, never all tags. A tag that a policy added looks just "
        "like one that was deleted from the code. So the fix is safe only where the plan records that the "
        "tag was added outside Terraform, or the revision in `--applied` lacks it too. If you know your "
        "policy's keys, a custom rule in tfmend.toml covers every resource without a plan.",
        effect="Those keys are hidden, and setting one in the code later plans nothing.",
        example='+  lifecycle {\n+    ignore_changes = [tags["CostCenter"]]\n+  }',
        link="https://github.com/hashicorp/terraform-provider-azurerm/issues/22304",
        versions="all, with Terraform 0.14 or later",
    )
    rows = (
        _row("added", _is_added, "The plan removes {paths}, which something outside Terraform has added."),
        _row("removed", _is_unexplained, "The plan removes {paths}, which a policy may have added."),
    )
