variable "regular" {
  type    = any
  default = { taints = [] }
}

locals {
  taints = ["team=a:NoSchedule"]
}

resource "azurerm_kubernetes_cluster_node_pool" "work" {
  name                  = "work"
  kubernetes_cluster_id = "/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/main/providers/Microsoft.ContainerService/managedClusters/main"
  vm_size               = "Standard_D2s_v5"
  priority              = "Spot"
  eviction_policy       = "Delete"
  node_taints           = local.taints
}

resource "azurerm_kubernetes_cluster_node_pool" "regular" {
  name                  = "regular"
  kubernetes_cluster_id = "/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/main/providers/Microsoft.ContainerService/managedClusters/main"
  vm_size               = "Standard_D2s_v5"
  node_taints           = try(var.regular.taints, local.taints)
}
