"""A pending change to a subnet defers the data sources of a module that `depends_on` it."""

from tests.lab.harness.scenario import V3, Scenario, safe
from tests.lab.scenarios.subnet_endpoints import driver_adds_endpoint

CONFIG = """
resource "azurerm_resource_group" "main" {
  name     = local.group
  location = "eastus"
}

module "network" {
  source  = "Azure/network/azurerm"
  version = "5.3.0"

  resource_group_name = azurerm_resource_group.main.name
  subnet_names        = ["system"]
  subnet_prefixes     = ["10.52.0.0/16"]
  use_for_each        = true
}

module "aks" {
  source  = "Azure/aks/azurerm"
  version = "7.3.0"

  resource_group_name                 = azurerm_resource_group.main.name
  vnet_subnet_id                      = module.network.vnet_subnets[0]
  storage_profile_enabled             = true
  storage_profile_blob_driver_enabled = true

  depends_on = [module.network]
}
"""
SUBNET = 'update module.network.azurerm_subnet.subnet_for_each["system"]: service_endpoints'
CLUSTER = "replace module.aks.azurerm_kubernetes_cluster.main: location"
ONLY_THE_SUBNET = safe(leaves=[SUBNET], effect="location")

# The releases of Azure/aks that fall back to a data source need azurerm 3.
SCENARIOS = [
    Scenario(
        name="cascade-endpoint",
        rule="subnet-service-endpoints",
        versions=(V3,),
        config=CONFIG,
        azure=[driver_adds_endpoint("system")],
        drift=[SUBNET, CLUSTER],
    ),
    Scenario(
        name="cascade-location",
        rule="aks-module-location",
        versions=(V3,),
        config=CONFIG,
        azure=[driver_adds_endpoint("system")],
        drift=[SUBNET, CLUSTER],
        without_plan=ONLY_THE_SUBNET,
        with_plan=ONLY_THE_SUBNET,
    ),
]
