resource "azurerm_resource_group" "main" {
  name     = "rg-shop"
  location = "westeurope"
}

resource "azurerm_public_ip" "main" {
  name              = "shop"
  allocation_method = "Static"
}
