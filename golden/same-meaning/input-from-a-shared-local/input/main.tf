resource "azurerm_resource_group" "main" {
  name     = "rg-shop"
  location = "westeurope"
}

locals {
  subnet = "/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/rg-shop/providers/Microsoft.Network/virtualNetworks/vnet/subnets/pe"
}
resource "azurerm_private_endpoint" "o" {
  name = "o"
  subnet_id = local.subnet
}

module "m" {
  source = "Azure/avm-res-keyvault-vault/azurerm"
  version = "0.10.0"
  name = "shop"
  location = azurerm_resource_group.main.location
  resource_group_name = azurerm_resource_group.main.name
  private_endpoints = {
    a = {
      subnet_resource_id = local.subnet
    }
  }
}
