"""Edits that look like a rule's drift, and must stay in the plan."""

from tests.lab.harness.resources import block, resource
from tests.lab.harness.scenario import V4, Scenario, change
from tests.lab.scenarios.databases import MYSQL, POSTGRESQL, REDUNDANT, azure_sets, mysql, postgresql, zones
from tests.lab.scenarios.web_apps import APP, PLAN, web_app

ONE_CIDR = block(
    'resource "azurerm_ip_group_cidr" "main"', 'ip_group_id = azurerm_ip_group.main.id\ncidr = "10.0.0.0/24"'
)


def events(capacity, maximum):
    sizes = f"capacity = {capacity}\nmaximum_throughput_units = {maximum}"
    return resource(
        "eventhub_namespace", 'sku = "Standard"\nauto_inflate_enabled = true', sizes, name="events"
    )


def tagged(tags):
    return resource("ip_group", f"tags = {{ {tags} }}")


def address(timeout):
    return resource("public_ip", 'allocation_method = "Static"', f"idle_timeout_in_minutes = {timeout}")


SCENARIOS = [
    Scenario(
        name="pending-fewer-throughput-units",
        rule="event-hubs-auto-inflate",
        versions=(V4,),
        config=events(10, 10),
        pending=events(2, 4),
        drift=["update azurerm_eventhub_namespace.events: capacity, maximum_throughput_units"],
    ),
    Scenario(
        name="pending-capacity-deleted",
        rule="event-hubs-auto-inflate",
        versions=(V4,),
        config=events(5, 10),
        pending=events(5, 10).replace("  capacity = 5\n", ""),
        drift=["update azurerm_eventhub_namespace.events: capacity"],
    ),
    Scenario(
        name="pending-resize",
        rule="storage-auto-grow",
        versions=(V4,),
        config=mysql(block("storage", "size_gb = 20")),
        pending=mysql(block("storage", "size_gb = 500")),
        drift=[f"update {MYSQL}: storage"],
    ),
    Scenario(
        name="pending-resize-after-growth",
        rule="storage-auto-grow",
        versions=(V4,),
        config=mysql(block("storage", "size_gb = 20")),
        azure=[azure_sets(storage={"storageSizeGB": 25})],
        pending=mysql(block("storage", "size_gb = 500")),
        drift=[f"update {MYSQL}: storage"],
    ),
    Scenario(
        name="pending-tag-deleted",
        rule="policy-tags",
        versions=(V4,),
        config=tagged('team = "web", AutoShutdown = "yes"'),
        pending=tagged('team = "web"'),
        drift=["update azurerm_ip_group.main: tags"],
    ),
    Scenario(
        name="pending-tag-deleted-beside-a-policy",
        rule="policy-tags",
        versions=(V4,),
        config=tagged('team = "web", AutoShutdown = "yes"'),
        azure=[change("ipGroups/main", {"tags": {"Cost center": "42"}})],
        pending=tagged('team = "web"'),
        drift=["update azurerm_ip_group.main: tags"],
    ),
    Scenario(
        name="pending-capacity-above-the-new-maximum",
        rule="event-hubs-auto-inflate",
        versions=(V4,),
        config=events(1, 10),
        azure=[change("namespaces/events", {"sku.capacity": 10})],
        pending=events(1, 4),
        drift=["update azurerm_eventhub_namespace.events: capacity, maximum_throughput_units"],
    ),
    Scenario(
        name="pending-beside-adopted-drift",
        rule="adopt",
        options=["--only-drift"],
        versions=(V4,),
        config=tagged('team = "web"') + address(4),
        azure=[change("ipGroups/main", {"tags": {"team": "shop"}})],
        pending=tagged('team = "web"') + address(10),
        drift=[
            "update azurerm_ip_group.main: tags",
            "update azurerm_public_ip.main: idle_timeout_in_minutes",
        ],
    ),
    Scenario(
        name="pending-address-withdrawn",
        rule="companion-fields",
        versions=(V4,),
        config=resource("ip_group", 'cidrs = ["10.9.0.0/24"]'),
        pending=resource("ip_group") + ONE_CIDR,
        drift=["create azurerm_ip_group_cidr.main", "update azurerm_ip_group.main: cidrs"],
    ),
    Scenario(
        name="pending-package-setting-deleted",
        rule="run-from-package",
        versions=(V4,),
        given=[PLAN],
        config=web_app('app_settings = { WEBSITE_RUN_FROM_PACKAGE = "1", MODE = "live" }'),
        pending=web_app('app_settings = { MODE = "live" }'),
        drift=[f"update {APP}: app_settings"],
    ),
    Scenario(
        name="pending-zone-for-the-standby",
        rule="flexible-server-zones",
        versions=(V4,),
        config=postgresql('zone = "1"', block("high_availability", REDUNDANT)),
        azure=[zones("1", "2")],
        pending=postgresql(
            'zone = "2"', block("high_availability", REDUNDANT, 'standby_availability_zone = "1"')
        ),
        drift=[f"update {POSTGRESQL}: high_availability, zone"],
    ),
]
