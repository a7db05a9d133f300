from codemod import Documentation, Harm, IgnoreRule, Key, Link, Row, conditions, symptoms
from transforms.compute.os_disk_storage_type import SCALE_SETS

AUTOSCALE = Link(
    "azurerm_monitor_autoscale_setting", "target_resource_id", [conditions.is_on("enabled", default=True)]
)
LINUX, WINDOWS, ORCHESTRATED = SCALE_SETS
# For each type, its count, and whether a count that is left out follows the live one.
COUNTS = {
    LINUX: ("instances", False),
    WINDOWS: ("instances", False),
    ORCHESTRATED: ("instances", True),
    "azurerm_virtual_machine_scale_set": ("sku[0].capacity", False),
    "azurerm_service_plan": ("worker_count", True),
    "azurerm_app_service_plan": ("sku[0].capacity", True),
}
HIDDEN = "{paths} is now only the starting size: changing it in the code will not scale."
AGENT_POOL_TAG = ("tags", Key("__AzureDevOpsElasticPool"))


def _rows(resource_type: str, count: str, computed: bool) -> tuple[Row, ...]:
    return (
        Row(
            types=[resource_type],
            pointed_to_by=AUTOSCALE,
            when=[conditions.is_set(count)] if computed else [],
            ignore=[count],
            problem="An autoscale setting changes {paths}, and the next apply puts it back.",
            effect=HIDDEN,
        ),
        Row(
            types=[resource_type],
            needs_plan=True,
            when=[conditions.is_live(AGENT_POOL_TAG, "it is not an Azure DevOps agent pool")],
            ignore=[count],
            problem="Azure DevOps scales this agent pool, and the plan puts {paths} back.",
            effect=HIDDEN,
        ),
        Row(
            types=[resource_type],
            needs_plan=True,
            symptom=symptoms.from_outside,
            ignore=[count],
            problem="Something outside Terraform has changed {paths}, and the plan puts it back.",
            effect=HIDDEN,
            doubt="nothing shows a scaler, and a change by hand may be one that the apply should undo",
        ),
        Row(
            types=[resource_type],
            needs_plan=True,
            symptom=symptoms.lowered,
            ignore=[count],
            problem="The plan lowers {paths}, which a scaler outside this code may have raised.",
            effect=HIDDEN,
            doubt="the plan does not tell that from a deliberate scale-down",
        ),
    )


class AutoscaledInstances(IgnoreRule):
    name = "autoscaled-instances"
    harm = Harm.DISRUPTS
    why_ignored = "A scaler owns the count."
    doc = Documentation(
        summary="Autoscale resizes a scale set or a service plan, and the next apply resizes it back.",
        cause="An autoscale setting, or a scaler such as an Azure DevOps agent pool, owns the count that the "
        "code also states.",
        edit="Ignores `instances`, `worker_count` or `sku[0].capacity` where an enabled autoscale setting "
        "points to the resource. The count is never removed: on a Linux scale set that means 0. For other "
        "scalers it takes a plan: safe if that shows an Azure DevOps agent pool, and unsafe if it only "
        "shows a change made outside Terraform, or a lower count.",
        effect="The count in the code is only the starting size.",
        example="   instances = 2\n+\n+  lifecycle {\n+    ignore_changes = [instances]\n+  }",
        link="https://github.com/hashicorp/terraform-provider-azurerm/issues/14992",
    )
    rows = tuple(row for resource_type, count in COUNTS.items() for row in _rows(resource_type, *count))
