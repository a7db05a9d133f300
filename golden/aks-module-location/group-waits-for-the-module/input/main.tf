resource "azurerm_resource_group" "main" {
  name     = "apps"
  location = "westeurope"
  tags     = { cluster = module.aks.aks_id }
}

resource "azurerm_subnet" "nodes" {
  name                 = "nodes"
  resource_group_name  = "network"
  virtual_network_name = "nodes"
  address_prefixes     = ["10.0.1.0/24"]
}

module "aks" {
  source  = "Azure/aks/azurerm"
  version = "7.3.0"

  resource_group_name = "apps"

  depends_on = [azurerm_subnet.nodes]
}
