resource "azurerm_subnet" "main" {
  for_each = { web = "Microsoft.Web/serverFarms", dns = "Microsoft.Network/dnsResolvers" }

  name                 = each.key
  resource_group_name  = "main"
  virtual_network_name = "main"
  address_prefixes     = ["10.0.0.0/24"]

  delegation {
    name = "main"

    service_delegation {
      name = each.value
    }
  }
}
