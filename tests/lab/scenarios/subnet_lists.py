from tests.lab.harness.resources import block, subnet
from tests.lab.harness.scenario import NO_FIX, V2, V4, Scenario, change

SUBNETS = "Microsoft.Network/virtualNetworks/subnets"


def delegated(service, *parts):
    return subnet(
        block("delegation", 'name = "main"', block("service_delegation", f'name = "{service}"', *parts))
    )


SCENARIOS = [
    Scenario(
        name="delegation-known",
        rule="subnet-delegation-actions",
        versions=(V4,),
        config=delegated("Microsoft.Web/serverFarms"),
        drift=["update azurerm_subnet.main: delegation"],
    ),
    Scenario(
        name="delegation-by-plan",
        rule="subnet-delegation-actions",
        versions=(V4,),
        config=delegated("Microsoft.Batch/batchAccounts", f'actions = ["{SUBNETS}/join/action"]'),
        drift=["update azurerm_subnet.main: delegation"],
        without_plan=NO_FIX,
    ),
    Scenario(
        name="order-of-endpoints",
        rule="subnet-endpoint-order",
        versions=(V2,),
        config=subnet('service_endpoints = ["Microsoft.Storage", "Microsoft.Sql"]'),
        azure=[
            change(
                "subnets/main",
                {
                    "properties.serviceEndpoints": [
                        {"service": "Microsoft.Sql"},
                        {"service": "Microsoft.Storage"},
                    ]
                },
            )
        ],
        drift=["update azurerm_subnet.main: service_endpoints"],
        without_plan=NO_FIX,
    ),
]
