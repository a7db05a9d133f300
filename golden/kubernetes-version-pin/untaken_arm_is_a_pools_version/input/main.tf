variable "v" {
  type    = string
  default = "1.25.6"
}

variable "on" {
  type    = bool
  default = false
}

resource "azurerm_kubernetes_cluster" "main" {
  name                      = "main"
  location                  = "westeurope"
  resource_group_name       = "apps"
  dns_prefix                = "main"
  kubernetes_version        = var.v
  automatic_upgrade_channel = "patch"

  default_node_pool {
    name    = "system"
    vm_size = "Standard_D2s_v5"
  }

  identity {
    type = "SystemAssigned"
  }
}

resource "azurerm_kubernetes_cluster_node_pool" "work" {
  name                  = "work"
  kubernetes_cluster_id = azurerm_kubernetes_cluster.main.id
  vm_size               = "Standard_D2s_v5"
  orchestrator_version  = var.on ? var.v : null
}
