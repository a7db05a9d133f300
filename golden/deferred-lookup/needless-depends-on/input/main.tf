resource "azurerm_resource_group" "main" {
  name     = "rg-shop"
  location = "westeurope"
}

data "azurerm_subnet" "apps" {
  name = "apps"
  virtual_network_name = "hub"
  resource_group_name = "rg-net"
  depends_on = [azurerm_resource_group.main]
}

resource "azurerm_private_endpoint" "main" {
  name = "shop"
  subnet_id = data.azurerm_subnet.apps.id
}
