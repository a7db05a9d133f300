resource "azurerm_kubernetes_cluster_node_pool" "work" {
  count = 1

  name                  = "work"
  kubernetes_cluster_id = "/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/main/providers/Microsoft.ContainerService/managedClusters/main"
  vm_size               = "Standard_D2s_v5"
  auto_scaling_enabled  = true
  min_count             = 1
  max_count             = 5
  node_count            = 2
}

resource "terraform_data" "other" {
  count = sum([for pool in azurerm_kubernetes_cluster_node_pool.work : pool.node_count])
}
