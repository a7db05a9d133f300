resource "azurerm_kubernetes_cluster_node_pool" "work" {
  max_count  = 9
  node_count = 4
}
