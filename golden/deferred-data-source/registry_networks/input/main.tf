resource "azurerm_resource_group" "main" {
  name     = "apps"
  location = "westeurope"
}

module "network" {
  source  = "Azure/network/azurerm"
  version = "5.3.0"

  resource_group_name = azurerm_resource_group.main.name
  use_for_each        = true

  depends_on = [azurerm_resource_group.main]
}

module "vnet" {
  source  = "Azure/vnet/azurerm"
  version = "2.6.0"

  resource_group_name = azurerm_resource_group.main.name

  depends_on = [azurerm_resource_group.main]
}

module "old" {
  source  = "Azure/network/azurerm"
  version = "3.5.0"

  resource_group_name = azurerm_resource_group.main.name

  depends_on = [azurerm_resource_group.main]
}
