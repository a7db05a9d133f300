resource "azurerm_resource_group" "main" {
  name     = "apps"
  location = "westeurope"
}

variable "endpoints" {
  type = map(list(string))
}

module "network" {
  source  = "Azure/network/azurerm"
  version = "5.3.0"

  resource_group_name      = azurerm_resource_group.main.name
  subnet_names             = ["system", "user", "appgw"]
  use_for_each             = true
  subnet_service_endpoints = var.endpoints
}

resource "azurerm_kubernetes_cluster" "main" {
  name                = "main"
  location            = "westeurope"
  resource_group_name = "apps"
  dns_prefix          = "main"

  default_node_pool {
    name           = "system"
    vm_size        = "Standard_D2s_v5"
    vnet_subnet_id = module.network.vnet_subnets[1]
  }

  identity {
    type = "SystemAssigned"
  }

  storage_profile {
    blob_driver_enabled = true
  }
}
