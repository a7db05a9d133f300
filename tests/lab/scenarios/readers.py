"""Drift in a value that something else reads, and would get live once it is ignored."""

from tests.lab.harness.resources import block, resource, scale_set
from tests.lab.harness.scenario import V4, Scenario, change
from tests.lab.scenarios.databases import POSTGRESQL, REDUNDANT, postgresql, zones

SCALE_SET = "azurerm_linux_virtual_machine_scale_set.main"
SIZES = f"default = {SCALE_SET}.instances\nminimum = {SCALE_SET}.instances\nmaximum = 9"

SCENARIOS = [
    Scenario(
        name="reader-of-a-zone",
        rule="flexible-server-zones",
        versions=(V4,),
        config=postgresql('zone = "1"', block("high_availability", REDUNDANT))
        + resource("public_ip", 'allocation_method = "Static"', f"zones = [{POSTGRESQL}.zone]"),
        azure=[zones("2", "1")],
        harmless=True,
        drift=[f"update {POSTGRESQL}: high_availability, zone"],
    ),
    Scenario(
        name="reader-of-a-count",
        rule="autoscaled-instances",
        versions=(V4,),
        config=scale_set()
        + resource(
            "monitor_autoscale_setting",
            f"target_resource_id = {SCALE_SET}.id",
            block("profile", 'name = "main"', block("capacity", SIZES)),
        ),
        azure=[change("virtualMachineScaleSets/main", {"sku.capacity": 8})],
        harmless=True,
        spares=["azurerm_monitor_autoscale_setting.main"],
        drift=[f"update {SCALE_SET}: instances"],
    ),
]
