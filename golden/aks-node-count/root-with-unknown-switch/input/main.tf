variable "autoscale" {
  type = bool
}

resource "azurerm_kubernetes_cluster_node_pool" "work" {
  name                  = "work"
  kubernetes_cluster_id = "cluster"
  vm_size               = "Standard_D4s_v5"
  auto_scaling_enabled  = var.autoscale
  node_count            = 3
}
