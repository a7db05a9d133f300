variable "c" {
  type    = map(object({ keda = optional(bool, false) }))
  default = { a = {} }
}

locals {
  c = { for k, c in var.c : k => { keda = c.keda, n = c.keda ? 2 : 1 } }
}

resource "azurerm_kubernetes_cluster" "main" {
  for_each = local.c

  name                = "main"
  location            = "westeurope"
  resource_group_name = "apps"
  dns_prefix          = "main"

  default_node_pool {
    name       = "system"
    vm_size    = "Standard_D2s_v5"
    node_count = each.value.n
  }

  identity {
    type = "SystemAssigned"
  }

  workload_autoscaler_profile {
    keda_enabled = each.value.keda
  }
}
