resource "azurerm_kubernetes_cluster" "main" {
  name                = "main"
  location            = "westeurope"
  resource_group_name = "apps"
  dns_prefix          = "main"

  default_node_pool {
    name                 = "system"
    vm_size              = "Standard_D2s_v5"
    auto_scaling_enabled = true
    min_count            = 1
    max_count            = 5
    node_count           = 2
  }

  identity {
    type = "SystemAssigned"
  }
}

locals {
  system = azurerm_kubernetes_cluster.main.default_node_pool[0]
}

resource "terraform_data" "other" {
  count = local.system.node_count
}
