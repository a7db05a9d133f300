resource "azurerm_kubernetes_cluster" "main" {
  name                      = "main"
  location                  = "westeurope"
  resource_group_name       = "apps"
  dns_prefix                = "main"
  kubernetes_version        = "1.25.6"
  automatic_channel_upgrade = "patch"

  default_node_pool {
    name                 = "system"
    vm_size              = "Standard_D2s_v5"
    orchestrator_version = "1.25.6"
  }

  identity {
    type = "SystemAssigned"
  }

  lifecycle {
    ignore_changes = [kubernetes_version, default_node_pool.0.orchestrator_version]
  }
}
