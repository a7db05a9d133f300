resource "azurerm_subnet" "main" {
  name                 = "main"
  resource_group_name  = "demo"
  virtual_network_name = "demo"
  address_prefixes     = ["10.0.0.0/24"]
}
