resource "azurerm_resource_group" "main" {
  name     = "rg-shop"
  location = "westeurope"
}

resource "azurerm_kubernetes_cluster" "x" {
  location                  = azurerm_resource_group.main.location
  resource_group_name       = azurerm_resource_group.main.name
  name                      = "x"
  automatic_upgrade_channel = "patch"
}
