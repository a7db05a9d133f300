terraform {
  required_providers {
    azurerm = { source = "hashicorp/azurerm", version = "~> 3.110" }
  }
}

# The successor would replace the pool.
resource "azurerm_kubernetes_cluster_node_pool" "main" {
  name                  = "main"
  kubernetes_cluster_id = "cluster"
  vm_size               = "Standard_D4s_v5"
  os_sku                = "Mariner"
}

# The successor would upgrade the pool's Spark.
resource "azurerm_synapse_spark_pool" "main" {
  name                 = "main"
  synapse_workspace_id = "workspace"
  node_size_family     = "MemoryOptimized"
  node_size            = "Small"
  node_count           = 3
  spark_version        = "3.3"
}
