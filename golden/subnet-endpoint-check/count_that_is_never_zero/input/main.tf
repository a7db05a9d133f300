data "azurerm_subnet" "n" {
  name                 = "n"
  virtual_network_name = "hub"
  resource_group_name  = "network"
}

resource "azurerm_kubernetes_cluster" "main" {
  count = 2

  name                = "main"
  location            = "westeurope"
  resource_group_name = "apps"
  dns_prefix          = "main"

  default_node_pool {
    name           = "system"
    vm_size        = "Standard_D2s_v5"
    vnet_subnet_id = data.azurerm_subnet.n.id
  }

  identity {
    type = "SystemAssigned"
  }

  storage_profile {
    blob_driver_enabled = true
  }
}
