resource "azurerm_resource_group" "main" {
  name     = "apps"
  location = "westeurope"
}

module "aks" {
  source  = "Azure/aks/azurerm"
  version = "7.3.0"

  resource_group_name = azurerm_resource_group.main.name
  prefix              = "apps"

  depends_on = [azurerm_resource_group.main]
}
