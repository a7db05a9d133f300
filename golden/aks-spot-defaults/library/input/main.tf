variable "priority" {
  default = "Spot"
}

variable "policy" {
  type    = string
  default = null
}

variable "taints" {
  type    = list(string)
  default = []
}

resource "azurerm_kubernetes_cluster_node_pool" "work" {
  name                  = "work"
  kubernetes_cluster_id = "/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/main/providers/Microsoft.ContainerService/managedClusters/main"
  vm_size               = "Standard_D2s_v5"
  priority              = var.priority
  eviction_policy       = var.policy
  node_taints           = var.taints
}
