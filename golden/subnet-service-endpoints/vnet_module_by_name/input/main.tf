resource "azurerm_resource_group" "main" {
  name     = "apps"
  location = "westeurope"
}

module "network" {
  source  = "Azure/vnet/azurerm"
  version = "4.1.0"

  resource_group_name = azurerm_resource_group.main.name
  subnet_names        = ["system", "user", "appgw"]
  use_for_each        = true
  vnet_location       = "westeurope"
}

resource "azurerm_kubernetes_cluster" "main" {
  name                = "main"
  location            = "westeurope"
  resource_group_name = "apps"
  dns_prefix          = "main"

  default_node_pool {
    name           = "system"
    vm_size        = "Standard_D2s_v5"
    vnet_subnet_id = module.network.vnet_subnets_name_id["user"]
  }

  identity {
    type = "SystemAssigned"
  }

  storage_profile {
    blob_driver_enabled = true
  }
}
