from codemod import AttributePath, Documentation, Harm, IgnoreRule, Instance, Row

SWITCH = "enableAutoScaling"
PROPERTIES = ("body", "properties")


def _counts(resource: Instance) -> list[AttributePath]:
    """A body in `jsonencode` is a string, which has no paths."""
    is_pool = "/managedclusters/agentpools@" in (resource["type"].string or "").lower()
    properties = resource.at(PROPERTIES).entries if is_pool and resource["body"].entries else {}
    scales = SWITCH in properties and properties[SWITCH].boolean and not properties[SWITCH].is_open
    return [(*PROPERTIES, "count")] if scales and "count" in properties else []


class AzapiNodeCount(IgnoreRule):
    name = "azapi-node-count"
    harm = Harm.DISRUPTS
    keywords = (SWITCH,)
    why_ignored = "The cluster autoscaler owns the count."
    doc = Documentation(
        summary="The autoscaler resizes a pool that azapi manages, and the next apply resizes it back.",
        cause=f"The body of an agent pool has both `{SWITCH}` and a `count`.",
        edit="Ignores `body.properties.count`, where the body is an object.",
        effect="The count in the code is only the starting size.",
        example="+  lifecycle {\n+    ignore_changes = [body.properties.count]\n+  }",
        link="https://learn.microsoft.com/azure/aks/cluster-autoscaler",
        versions="azapi 1.13 or later",
    )
    rows = (
        Row(
            types=["azapi_resource"],
            ignore=_counts,
            problem="The autoscaler can change {paths}, and the next apply would put it back.",
            effect="The fix ignores {paths}. It is then only the starting size.",
        ),
    )
