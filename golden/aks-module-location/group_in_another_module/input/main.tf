module "group" {
  source = "./group"
}

resource "azurerm_subnet" "nodes" {
  name                 = "nodes"
  resource_group_name  = "network"
  virtual_network_name = "hub"
  address_prefixes     = ["10.0.1.0/24"]
}

module "aks" {
  source  = "Azure/aks/azurerm"
  version = "7.3.0"

  prefix              = "apps"
  resource_group_name = module.group.name

  depends_on = [azurerm_subnet.nodes]
}
