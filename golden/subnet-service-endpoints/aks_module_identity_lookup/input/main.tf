resource "azurerm_resource_group" "main" {
  name     = "apps"
  location = "westeurope"
}

module "network" {
  source  = "Azure/network/azurerm"
  version = "5.3.0"

  resource_group_name = azurerm_resource_group.main.name
  subnet_names        = ["system", "user", "appgw"]
  use_for_each        = true
}

module "aks" {
  source  = "Azure/aks/azurerm"
  version = "7.3.0"

  prefix                                       = "apps"
  resource_group_name                          = azurerm_resource_group.main.name
  vnet_subnet_id                               = module.network.vnet_subnets[1]
  storage_profile_enabled                      = true
  storage_profile_blob_driver_enabled          = true
  location                                     = "westeurope"
  identity_type                                = "UserAssigned"
  identity_ids                                 = ["id"]
  network_contributor_role_assigned_subnet_ids = { system = module.network.vnet_subnets[1] }

  depends_on = [module.network]
}
