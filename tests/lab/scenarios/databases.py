from tests.lab.harness.resources import block, resource
from tests.lab.harness.scenario import UNSAFE, V3, V4, Scenario, change

POSTGRESQL = "azurerm_postgresql_flexible_server.main"
MYSQL = "azurerm_mysql_flexible_server.main"
SERVER = 'administrator_login = "lab"\nadministrator_password = "Made-up-1234"'
REDUNDANT = 'mode = "ZoneRedundant"'


def postgresql(*parts):
    return resource(
        "postgresql_flexible_server", 'sku_name = "GP_Standard_D2s_v3"\nversion = "14"', SERVER, *parts
    )


def mysql(*parts):
    return resource("mysql_flexible_server", 'sku_name = "GP_Standard_D2ds_v4"', SERVER, *parts)


def azure_sets(**values):
    return change("flexibleServers/main", {"properties": values})


def zones(primary, standby):
    return azure_sets(availabilityZone=primary, highAvailability={"standbyAvailabilityZone": standby})


SCENARIOS = [
    Scenario(
        name="zone-left-out",
        rule="flexible-server-zones",
        versions=(V4,),
        config=postgresql(),
        azure=[azure_sets(availabilityZone="2")],
        drift=[f"update {POSTGRESQL}: zone"],
    ),
    Scenario(
        name="zone-left-out-on-mysql",
        rule="flexible-server-zones",
        versions=(V3,),
        config=mysql(),
        azure=[azure_sets(availabilityZone="2")],
        drift=[f"update {MYSQL}: zone"],
    ),
    Scenario(
        name="zone-of-the-standby-left-out",
        rule="flexible-server-zones",
        versions=(V4,),
        config=postgresql('zone = "1"', block("high_availability", REDUNDANT)),
        azure=[zones("2", "1")],
        drift=[f"update {POSTGRESQL}: high_availability, zone"],
    ),
    Scenario(
        name="zones-swapped-by-a-failover",
        rule="flexible-server-zones",
        versions=(V4,),
        config=postgresql(
            'zone = "1"', block("high_availability", REDUNDANT, 'standby_availability_zone = "2"')
        ),
        azure=[zones("2", "1")],
        drift=[f"update {POSTGRESQL}: high_availability, zone"],
        without_plan=UNSAFE,
        with_plan=UNSAFE,
    ),
    Scenario(
        name="auto-grow-postgresql",
        rule="storage-auto-grow",
        versions=(V4,),
        config=postgresql("auto_grow_enabled = true\nstorage_mb = 32768"),
        azure=[azure_sets(storage={"storageSizeGB": 64, "tier": "P6"})],
        drift=[f"replace {POSTGRESQL}: storage_mb"],
    ),
    Scenario(
        name="auto-grow-past-the-tier",
        rule="storage-auto-grow",
        versions=(V4,),
        config=postgresql('auto_grow_enabled = true\nstorage_mb = 32768\nstorage_tier = "P4"'),
        azure=[azure_sets(storage={"storageSizeGB": 64, "tier": "P6"})],
        drift=[f"replace {POSTGRESQL}: storage_mb"],
    ),
    Scenario(
        name="auto-grow-mysql",
        rule="storage-auto-grow",
        versions=(V4,),
        config=mysql(block("storage", "size_gb = 20")),
        azure=[azure_sets(storage={"storageSizeGB": 25})],
        drift=[f"replace {MYSQL}: storage"],
    ),
]
