resource "azurerm_kubernetes_cluster_node_pool" "work" {
  name                  = "work"
  kubernetes_cluster_id = "cluster"
  vm_size               = "Standard_D4s_v5"
  priority              = "Spot"
}
