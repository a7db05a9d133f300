resource "azapi_resource" "a" {
  name = "a"
  type = "Microsoft.Network/virtualNetworks/subnets@2024-01-01"
  parent_id = azurerm_virtual_network.main.id
  body = { properties = { addressPrefixes = ["10.0.0.0/24"] } }
}


resource "azurerm_virtual_network" "main" {
  name = "shop"
  address_space = ["10.0.0.0/16"]
  subnet = []
}
