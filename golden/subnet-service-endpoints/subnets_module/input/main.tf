module "network" {
  source  = "Azure/subnets/azurerm"
  version = "1.0.0"

  resource_group_name = "network"
  subnets = {
    aks = {
      address_prefixes = ["10.0.1.0/24"]
    }
  }
}

resource "azurerm_kubernetes_cluster" "main" {
  name                = "main"
  location            = "westeurope"
  resource_group_name = "apps"
  dns_prefix          = "main"

  default_node_pool {
    name           = "system"
    vm_size        = "Standard_D2s_v5"
    vnet_subnet_id = lookup(module.network.vnet_subnets_name_id, "aks")
  }

  identity {
    type = "SystemAssigned"
  }

  storage_profile {
    blob_driver_enabled = true
  }
}
