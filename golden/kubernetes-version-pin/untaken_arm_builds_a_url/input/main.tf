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

locals {
  kubectl = var.on ? "https://example.com/v${var.v}/kubectl" : null
}

resource "terraform_data" "other" {
  input = local.kubectl
}
