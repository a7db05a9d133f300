variable "id" {
}

variable "v" {
}

resource "azurerm_kubernetes_cluster_node_pool" "work" {
  name                  = "work"
  kubernetes_cluster_id = var.id
  vm_size               = "Standard_D4s_v5"
  orchestrator_version  = var.v
}
