resource "azurerm_resource_group" "main" {
  name     = "rg-shop"
  location = "westeurope"
}

resource "azurerm_key_vault" "main" {
  name = "shop"
  location = azurerm_resource_group.main.location
  resource_group_name = azurerm_resource_group.main.name
  network_acls {
    default_action = "Allow"
    bypass = "None"
  }
}
