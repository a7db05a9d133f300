resource "azurerm_subnet" "main" {
  name                 = "main"
  resource_group_name  = "main"
  virtual_network_name = "main"
  address_prefixes     = ["10.0.0.0/24"]

  delegation {
    name = "main"

    service_delegation {
      name = "Microsoft.Web/serverFarms"
    }
  }
}
