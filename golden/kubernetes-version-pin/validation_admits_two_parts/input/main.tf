variable "kubernetes_version" {
  type    = string
  default = "1.25.6"
  validation {
    condition     = can(regex("^1[.][0-9]+", var.kubernetes_version))
    error_message = "Not a version."
  }
}

resource "azurerm_kubernetes_cluster" "main" {
  name                      = "main"
  location                  = "westeurope"
  resource_group_name       = "apps"
  dns_prefix                = "main"
  kubernetes_version        = var.kubernetes_version
  automatic_channel_upgrade = "patch"

  default_node_pool {
    name    = "system"
    vm_size = "Standard_D2s_v5"
  }

  identity {
    type = "SystemAssigned"
  }
}
