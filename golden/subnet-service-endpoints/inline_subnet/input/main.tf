resource "azurerm_virtual_network" "hub" {
  name = "hub"
  subnet {
    name             = "aks"
    address_prefixes = ["10.0.0.0/24"]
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
    vnet_subnet_id = one(azurerm_virtual_network.hub.subnet[*].id)
  }

  identity {
    type = "SystemAssigned"
  }

  storage_profile {
    blob_driver_enabled = true
  }
}
