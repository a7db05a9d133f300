from tests.lab.harness.resources import SUBNET_ID, block, resource
from tests.lab.harness.scenario import NO_FIX, V4, Scenario, change, create

APP = "azurerm_linux_web_app.main"
PLAN = create(
    "Microsoft.Web/serverFarms/main", {"location": "eastus", "sku": {"name": "P1v3", "tier": "PremiumV3"}}
)
NETWORK = [
    create("Microsoft.Network/virtualNetworks/main", {"location": "eastus"}),
    create("Microsoft.Network/virtualNetworks/main/subnets/main", {}),
]
HIDDEN_LINKS = {
    f"hidden-link: /app-insights-{name}": "made-up"
    for name in ("conn-string", "instrumentation-key", "resource-id")
}
CONNECTED = 'app_settings = { APPLICATIONINSIGHTS_CONNECTION_STRING = "made-up" }'


def web_app(*parts):
    plan = 'service_plan_id = "${local.group_id}/providers/Microsoft.Web/serverFarms/main"'
    return resource("linux_web_app", plan, "site_config {}", *parts)


def deployed(package):
    return change("sites/main/config/appsettings", {"properties.WEBSITE_RUN_FROM_PACKAGE": package})


SCENARIOS = [
    *(
        Scenario(
            name=f"hidden-links-{name}",
            rule="hidden-link-tags",
            versions=(V4,),
            given=[PLAN],
            config=web_app(CONNECTED, tags),
            azure=[change("sites/main", {"tags": HIDDEN_LINKS})],
            drift=[f"update {APP}: tags"],
        )
        for name, tags in (("alone", ""), ("among-other-tags", 'tags = { team = "web" }'))
    ),
    Scenario(
        name="swift-connection",
        rule="swift-connection",
        versions=(V4,),
        given=[PLAN, *NETWORK],
        config=web_app()
        + block(
            'resource "azurerm_app_service_virtual_network_swift_connection" "main"',
            f"app_service_id = {APP}.id",
            f"subnet_id = {SUBNET_ID}",
        ),
        drift=[f"update {APP}: virtual_network_subnet_id"],
    ),
    *(
        Scenario(
            name=f"run-from-package-{name}",
            rule="run-from-package",
            versions=(V4,),
            given=[PLAN],
            config=web_app(settings),
            azure=[deployed(package)],
            drift=[f"update {APP}: app_settings"],
            without_plan=NO_FIX,
        )
        for name, settings, package in (
            ("switch", CONNECTED, "1"),
            ("url", "", "https://packages.invalid/app.zip?sig=made-up"),
        )
    ),
    Scenario(
        name="web-test-link",
        rule="web-test-link-tag",
        versions=(V4,),
        given=[create("Microsoft.Insights/components/main", {"location": "eastus", "kind": "web"})],
        config=block(
            'data "azurerm_application_insights" "main"', 'name = "main"\nresource_group_name = local.group'
        )
        + resource(
            "application_insights_web_test",
            "application_insights_id = data.azurerm_application_insights.main.id",
            'kind = "ping"\ngeo_locations = ["us-tx-sn1-azr"]\nconfiguration = "<WebTest/>"',
        ),
        drift=["update azurerm_application_insights_web_test.main: tags"],
    ),
]
