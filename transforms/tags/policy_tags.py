import re
from collections.abc import Callable, Sequence

from codemod import (
    AttributeChange,
    Context,
    Documentation,
    Harm,
    IgnoreRule,
    Instance,
    Key,
    Row,
    conditions,
    symptoms,
)

# The rules for apps and web tests know what to do with these.
LINKS = ("hidden-link: /app-insights-", "hidden-link:/subscriptions/")
LIKELY = "The plan removes {paths}, which a policy may have added."


def _is_removed(change: AttributeChange) -> bool:
    key = change.path[-1]
    return isinstance(key, Key) and not key.startswith(LINKS) and symptoms.removed(change)


def _is_added(change: AttributeChange) -> bool:
    return _is_removed(change) and symptoms.from_outside(change)


def _is_unexplained(change: AttributeChange) -> bool:
    return _is_removed(change) and not symptoms.from_outside(change)


def _shows_no_edit(context: Context, resource: Instance) -> conditions.Verdict:
    """Someone who is editing the tags also adds or changes one, or leaves the key elsewhere in the code."""
    changes = symptoms.changes_at(context.evidence, resource, [("tags",)])
    keys = (str(change.path[-1]) for change in changes if _is_unexplained(change))
    edited = (
        any(isinstance(change.planned, str) for change in changes)
        or _records_added_tags(context, resource)
        or any(_is_written(context, key) and not _is_inherited(context, resource, key) for key in keys)
    )
    return conditions.Verdict(not edited, "someone may be editing its tags" if edited else "")


def _records_added_tags(context: Context, resource: Instance) -> bool:
    """A plan that blames some tags on the outside would have blamed the others too."""
    planned = context.evidence.change(resource)
    return planned is not None and any(c.path[0] == "tags" and c.confirmed_drift for c in planned.changes)


def _is_written(context: Context, key: str) -> bool:
    entry = re.compile(rf'(?<![\w-]){re.escape(key)}"?\s*[=:]')
    modules = context.workspace.mentioning(key)
    return any(entry.search(document.text) for module in modules for document in module.documents)


def _is_inherited(context: Context, resource: Instance, key: str) -> bool:
    """A built-in policy copies a resource group's tag to what lies in it."""
    group = resource["resource_group_name"].target("azurerm_resource_group", attribute="name")
    value = group.at(("tags", Key(key))).string if group else None
    return value is not None and value == context.evidence.live(resource, ("tags", Key(key)))


def _row(
    subject: str,
    symptom: Callable[[AttributeChange], bool],
    problem: str,
    when: Sequence[conditions.Condition] = (),
    doubt: str = "",
) -> Row:
    return Row(
        subject=subject,
        types=["azurerm_*"],
        needs_plan=True,
        when=when,
        ignore=["tags"],
        narrow=True,
        only_unset=True,
        symptom=symptom,
        problem=problem,
        effect="Terraform will no longer change or remove {paths}.",
        doubt=doubt,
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
        "like one that was deleted from the code, so apply your own deletions before you plan. Unsafe where "
        "the plan also sets a tag or the code has the key elsewhere, unless the tag is the resource group's "
        "or the plan records that it was added outside Terraform. If you know your policy's keys, a "
        "custom rule in tfmend.toml covers every resource without a plan.",
        effect="Those keys are hidden, and setting one in the code later plans nothing.",
        example='+  lifecycle {\n+    ignore_changes = [tags["CostCenter"]]\n+  }',
        link="https://github.com/hashicorp/terraform-provider-azurerm/issues/22304",
        versions="all, with Terraform 0.14 or later",
    )
    rows = (
        _row("added", _is_added, "The plan removes {paths}, which something outside Terraform has added."),
        _row("removed", _is_unexplained, LIKELY, [_shows_no_edit]),
        _row(
            "removed", _is_unexplained, LIKELY, doubt="a tag may have been deleted from the code on purpose"
        ),
    )
