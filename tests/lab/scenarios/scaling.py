from tests.lab.harness.resources import block, resource, scale_set
from tests.lab.harness.scenario import NO_FIX, UNSAFE, V4, Scenario, change

SCALE_SET = "azurerm_linux_virtual_machine_scale_set.main"
SCALED_OUT = change("virtualMachineScaleSets/main", {"sku.capacity": 5})
AUTOSCALE = resource(
    "monitor_autoscale_setting",
    f"target_resource_id = {SCALE_SET}.id",
    block("profile", 'name = "main"', block("capacity", "default = 1\nminimum = 1\nmaximum = 9")),
)

SCENARIOS = [
    Scenario(
        name="scaled-by-autoscale",
        rule="autoscaled-instances",
        versions=(V4,),
        config=scale_set() + AUTOSCALE,
        azure=[SCALED_OUT],
        drift=[f"update {SCALE_SET}: instances"],
    ),
    Scenario(
        name="scaled-from-outside",
        rule="autoscaled-instances",
        versions=(V4,),
        config=scale_set(),
        azure=[SCALED_OUT],
        drift=[f"update {SCALE_SET}: instances"],
        without_plan=NO_FIX,
        with_plan=UNSAFE,
    ),
    Scenario(
        name="scaled-by-auto-inflate",
        rule="event-hubs-auto-inflate",
        versions=(V4,),
        config=resource(
            "eventhub_namespace",
            'sku = "Standard"\nauto_inflate_enabled = true\nmaximum_throughput_units = 10',
            name="events",
        ),
        azure=[change("namespaces/events", {"sku.capacity": 10})],
        drift=["update azurerm_eventhub_namespace.events: capacity"],
    ),
    Scenario(
        name="scaled-to-zero-by-hand",
        rule="autoscaled-instances",
        versions=(V4,),
        config=scale_set(),
        azure=[change("virtualMachineScaleSets/main", {"sku.capacity": 0})],
        harmless=True,
        spares=[SCALE_SET],
        drift=[f"update {SCALE_SET}: instances"],
    ),
    Scenario(
        name="scaled-down-as-autoscale-is-deleted",
        rule="autoscaled-instances",
        versions=(V4,),
        config=scale_set() + AUTOSCALE,
        azure=[SCALED_OUT],
        pending=scale_set().replace("instances = 1", "instances = 2"),
        drift=["delete azurerm_monitor_autoscale_setting.main", f"update {SCALE_SET}: instances"],
    ),
]
