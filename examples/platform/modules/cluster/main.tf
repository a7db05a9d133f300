resource "azurerm_kubernetes_cluster" "this" {
  name                      = "platform"
  resource_group_name       = var.resource_group.name
  location                  = var.resource_group.location
  dns_prefix                = "platform"
  kubernetes_version        = var.kubernetes_version
  automatic_upgrade_channel = "patch"

  default_node_pool {
    name           = "system"
    vm_size        = "Standard_D4s_v5"
    node_count     = 3
    vnet_subnet_id = var.subnet_id

    upgrade_settings {
      max_surge = "10%"
    }
  }

  identity {
    type = "SystemAssigned"
  }

  storage_profile {
    blob_driver_enabled = var.blob_driver
  }

  workload_autoscaler_profile {
    keda_enabled = var.keda_enabled
  }
}
