resource "azurerm_kubernetes_cluster_node_pool" "work" {
  priority    = "Spot"
  node_taints = ["c=d:NoSchedule"]
}
