locals {
  subnets = {
    web = {
      service = "Microsoft.Web/serverFarms"
    }
    dns = {
      service = "Microsoft.Network/dnsResolvers"
    }
  }
}

resource "azurerm_subnet" "main" {
  for_each = local.subnets

  name                 = each.key
  resource_group_name  = "main"
  virtual_network_name = "main"
  address_prefixes     = ["10.0.0.0/24"]

  delegation {
    name = "main"

    service_delegation {
      name    = each.value.service
      actions = try(each.value.actions, null)
    }
  }
}
