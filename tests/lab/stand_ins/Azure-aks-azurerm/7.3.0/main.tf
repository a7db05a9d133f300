# Stands in for Azure/aks: the same inputs and addresses, and the same fallback to a data source.
variable "resource_group_name" { type = string }
variable "location" { default = null }
variable "vnet_subnet_id" { default = null }
variable "storage_profile_enabled" { default = false }
variable "storage_profile_blob_driver_enabled" { default = false }

data "azurerm_resource_group" "main" {
  name = var.resource_group_name
}

resource "azurerm_kubernetes_cluster" "main" {
  name                = "main"
  resource_group_name = var.resource_group_name
  location            = var.location == null ? data.azurerm_resource_group.main.location : var.location
  dns_prefix          = "lab"

  default_node_pool {
    name           = "default"
    vm_size        = "Standard_DS3_v2"
    node_count     = 1
    vnet_subnet_id = var.vnet_subnet_id
  }

  identity {
    type = "SystemAssigned"
  }

  dynamic "storage_profile" {
    for_each = var.storage_profile_enabled ? [1] : []
    content {
      blob_driver_enabled = var.storage_profile_blob_driver_enabled
    }
  }
}
