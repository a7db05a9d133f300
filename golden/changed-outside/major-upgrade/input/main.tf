resource "azurerm_resource_group" "main" {
  name     = "rg-shop"
  location = "westeurope"
}

resource "azurerm_postgresql_flexible_server" "main" {
  name    = "shop"
  version = "13"
}
