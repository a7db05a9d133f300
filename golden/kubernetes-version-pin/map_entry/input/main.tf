locals {
  clusters = {
    dev  = { version = "1.27.1", channel = "patch" }
    prod = { version = "1.26.3", channel = null }
  }
}

resource "azurerm_kubernetes_cluster" "main" {
  for_each = local.clusters

  name                      = "main"
  location                  = "westeurope"
  resource_group_name       = "apps"
  dns_prefix                = "main"
  kubernetes_version        = each.value.version
  automatic_channel_upgrade = each.value.channel

  default_node_pool {
    name    = "system"
    vm_size = "Standard_D2s_v5"
  }

  identity {
    type = "SystemAssigned"
  }
}
