resource "azurerm_resource_group" "main" {
  name     = "apps"
  location = "westeurope"
}

resource "azurerm_subnet" "nodes" {
  name                 = "nodes"
  resource_group_name  = "network"
  virtual_network_name = "hub"
  address_prefixes     = ["10.0.1.0/24"]
}

module "aks" {
  source                  = "github.com/Azure/terraform-azurerm-aks.git?ref=0123456789abcdef"
  prefix                  = "apps"
  resource_group_name     = azurerm_resource_group.main.name
  vnet_subnet_id          = azurerm_subnet.nodes.id
  storage_profile_enabled = true

  depends_on = [azurerm_subnet.nodes]
}
