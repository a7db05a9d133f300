resource "azurerm_resource_group" "main" {
  name     = "apps"
  location = "x"
}

resource "azurerm_subnet" "nodes" {
  name                 = "nodes"
  resource_group_name  = "network"
  virtual_network_name = "hub"
  address_prefixes     = ["10.0.1.0/24"]
}

resource "azurerm_role_assignment" "network" {
  scope                = azurerm_subnet.nodes.id
  role_definition_name = "Network Contributor"
  principal_id         = "00000000-0000-0000-0000-000000000000"
}

module "aks" {
  source  = "Azure/aks/azurerm"
  version = "7.3.0"

  resource_group_name                 = azurerm_resource_group.main.name
  vnet_subnet_id                      = azurerm_subnet.nodes.id
  storage_profile_enabled             = true
  storage_profile_blob_driver_enabled = true

  depends_on = [azurerm_role_assignment.network]
}
