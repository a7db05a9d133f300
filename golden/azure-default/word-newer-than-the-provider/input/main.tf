resource "azurerm_resource_group" "main" {
  name     = "rg-shop"
  location = "westeurope"
}

variable "a" {}

resource "azurerm_kubernetes_cluster_node_pool" "main" {
  name                  = "a"
  vm_size               = "a"
  kubernetes_cluster_id = var.a
}
