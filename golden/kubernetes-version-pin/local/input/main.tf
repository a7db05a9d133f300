locals {
  version = "1.25.6" # keep in step with the docs
}

resource "azurerm_kubernetes_cluster" "main" {
  name                      = "main"
  location                  = "westeurope"
  resource_group_name       = "apps"
  dns_prefix                = "main"
  kubernetes_version        = local.version
  automatic_channel_upgrade = "patch"

  default_node_pool {
    name                 = "system"
    vm_size              = "Standard_D2s_v5"
    orchestrator_version = local.version
  }

  identity {
    type = "SystemAssigned"
  }
}

output "version" {
  value = azurerm_kubernetes_cluster.main.kubernetes_version
}
