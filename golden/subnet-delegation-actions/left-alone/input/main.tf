resource "azurerm_subnet" "main" {
  name                 = "main"
  resource_group_name  = "main"
  virtual_network_name = "main"
  address_prefixes     = ["10.0.0.0/24"]

  delegation {
    name = "main"

    service_delegation {
      name    = "Microsoft.Web/serverFarms"
      actions = ["Microsoft.Network/virtualNetworks/subnets/action"]
    }
  }
}

resource "azurerm_subnet" "unlisted" {
  name                 = "unlisted"
  resource_group_name  = "main"
  virtual_network_name = "main"
  address_prefixes     = ["10.0.0.0/24"]

  delegation {
    name = "main"

    service_delegation {
      name = "Microsoft.Batch/batchAccounts"
    }
  }
}

resource "azurerm_subnet" "ignored" {
  name                 = "ignored"
  resource_group_name  = "main"
  virtual_network_name = "main"
  address_prefixes     = ["10.0.0.0/24"]

  delegation {
    name = "main"

    service_delegation {
      name = "Microsoft.Web/serverFarms"
    }
  }

  lifecycle {
    ignore_changes = [delegation]
  }
}
