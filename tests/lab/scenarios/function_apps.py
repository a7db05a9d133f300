from tests.lab.harness.resources import resource
from tests.lab.harness.scenario import V4, Scenario
from tests.lab.scenarios.web_apps import PLAN

SCENARIOS = [
    Scenario(
        name="function-owned-settings",
        rule="function-app-settings",
        versions=(V4,),
        given=[PLAN],
        config=resource(
            "linux_function_app",
            'service_plan_id = "${local.group_id}/providers/Microsoft.Web/serverFarms/main"',
            'storage_account_name = "lab"',
            'storage_account_access_key = "made-up"',
            """
            app_settings = {
              APPINSIGHTS_INSTRUMENTATIONKEY = "made-up-key"
              APPLICATIONINSIGHTS_CONNECTION_STRING = "made-up-string"
              FUNCTIONS_EXTENSION_VERSION = "~3"
              TEAM = "web"
            }
            """,
            "site_config {}",
        ),
        drift=[
            "update azurerm_linux_function_app.main: app_settings, functions_extension_version, site_config"
        ],
    ),
]
