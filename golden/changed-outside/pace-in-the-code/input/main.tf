resource "azurerm_kubernetes_cluster_node_pool" "main" {
  name                = "main"
  resource_group_name = "rg-shop"
  upgrade_settings {
    max_surge                = "33%"
    drain_timeout_in_minutes = 60
  }
}
