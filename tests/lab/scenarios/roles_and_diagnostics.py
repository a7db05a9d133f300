from tests.lab.azure.identity import PRINCIPAL
from tests.lab.azure.services.authorization import DEFINITIONS, READER
from tests.lab.harness.resources import block
from tests.lab.harness.scenario import NO_FIX, UNSAFE, V3, V4, Scenario, change
from tests.lab.scenarios.cluster_features import WORKSPACE

SETTING = "azurerm_monitor_diagnostic_setting.main"
METRIC = block("metric", 'category = "AllMetrics"')
AUDIT = block("enabled_log", 'category = "AuditEvent"')
NO_RETENTION = {"enabled": False, "days": 0}


def setting(target, *parts):
    return block(
        'resource "azurerm_monitor_diagnostic_setting" "main"',
        'name = "main"',
        f'target_resource_id = "${{local.group_id}}/providers/{target}/main"',
        f'log_analytics_workspace_id = "{WORKSPACE}"',
        *parts,
    )


def returned(kind, **enabled):
    found = [
        {"category": name, "enabled": on, "retentionPolicy": NO_RETENTION} for name, on in enabled.items()
    ]
    return [change("diagnosticSettings/main", {f"properties.{kind}": found})]


SCENARIOS = [
    Scenario(
        name="role-bare-id",
        rule="role-definition-scope",
        versions=(V4,),
        config=block(
            'resource "azurerm_role_assignment" "main"',
            "scope = local.group_id",
            f'principal_id = "{PRINCIPAL}"',
            f'role_definition_id = "{DEFINITIONS}/{READER}"',
        ),
        drift=["replace azurerm_role_assignment.main: role_definition_id"],
        without_plan=UNSAFE,
    ),
    Scenario(
        name="diagnostic-type-dropped",
        rule="diagnostic-destination-type",
        versions=(V4,),
        config=setting("Microsoft.KeyVault/vaults", 'log_analytics_destination_type = "Dedicated"', AUDIT),
        azure=[change("diagnosticSettings/main", {"properties.logAnalyticsDestinationType": None})],
        drift=[f"update {SETTING}: log_analytics_destination_type"],
        without_plan=NO_FIX,
    ),
    Scenario(
        name="diagnostic-disabled-metric",
        rule="diagnostic-categories",
        versions=(V3, V4),
        config=setting("Microsoft.Sql/servers", block("metric", 'category = "Basic"')),
        azure=returned("metrics", Basic=True, WorkloadManagement=False),
        drift=[f"update {SETTING}: metric"],
        without_plan=NO_FIX,
    ),
    Scenario(
        name="diagnostic-disabled-log",
        rule="diagnostic-categories",
        versions=(V3,),
        config=setting("Microsoft.KeyVault/vaults", block("log", 'category = "AuditEvent"')),
        azure=returned("logs", AuditEvent=True, AzurePolicyEvaluationDetails=False),
        drift=[f"update {SETTING}: log"],
        without_plan=NO_FIX,
    ),
    Scenario(
        name="diagnostic-storage-metrics",
        rule="diagnostic-categories",
        versions=(V4,),
        config=setting("Microsoft.Storage/storageAccounts", METRIC),
        azure=returned("metrics", Capacity=True, Transaction=True),
        drift=[f"update {SETTING}: metric"],
        without_plan=NO_FIX,
    ),
]
