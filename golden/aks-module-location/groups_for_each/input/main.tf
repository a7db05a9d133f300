resource "azurerm_resource_group" "main" {
  for_each = toset(["westeurope", "eastus"])

  name     = "apps-${each.key}"
  location = each.key
}

resource "azurerm_subnet" "nodes" {
  name                 = "nodes"
  resource_group_name  = "network"
  virtual_network_name = "hub"
  address_prefixes     = ["10.0.1.0/24"]
}

module "aks" {
  source   = "Azure/aks/azurerm"
  version  = "9.4.1"
  for_each = azurerm_resource_group.main

  prefix              = "apps"
  resource_group_name = each.value.name

  depends_on = [azurerm_subnet.nodes]
}
