"""A policy, or another resource, sets a part of a resource."""

from tests.lab.harness.resources import SUBNET_ID, block, resource
from tests.lab.harness.scenario import NO_FIX, UNSAFE, V4, Scenario, create

ENDPOINT = resource(
    "private_endpoint",
    f"subnet_id = {SUBNET_ID}",
    block(
        "private_service_connection",
        'name = "main"\nis_manual_connection = false\nsubresource_names = ["vault"]',
        'private_connection_resource_id = "${local.group_id}/providers/Microsoft.KeyVault/vaults/main"',
    ),
)
ZONE = "/subscriptions/hub/resourceGroups/dns/providers/Microsoft.Network/privateDnsZones/lab.invalid"

SCENARIOS = [
    Scenario(
        name="owner-of-cidrs",
        rule="companion-fields",
        versions=(V4,),
        config=resource("ip_group")
        + block(
            'resource "azurerm_ip_group_cidr" "main"',
            'ip_group_id = azurerm_ip_group.main.id\ncidr = "10.0.0.0/24"',
        ),
        drift=["update azurerm_ip_group.main: cidrs"],
        without_plan=UNSAFE,
    ),
    Scenario(
        name="owner-of-the-dns-zone-group",
        rule="policy-dns-zone-group",
        versions=(V4,),
        config=ENDPOINT,
        azure=[
            create(
                "Microsoft.Network/privateEndpoints/main/privateDnsZoneGroups/deployedByPolicy",
                {
                    "properties": {
                        "privateDnsZoneConfigs": [{"name": "lab", "properties": {"privateDnsZoneId": ZONE}}]
                    }
                },
            )
        ],
        drift=["update azurerm_private_endpoint.main: private_dns_zone_group"],
        without_plan=NO_FIX,
    ),
]
