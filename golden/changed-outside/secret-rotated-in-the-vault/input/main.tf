resource "azurerm_resource_group" "main" {
  name     = "rg-shop"
  location = "westeurope"
}

resource "azurerm_key_vault_secret" "main" {
  name  = "shop"
  value = "abc"
}
