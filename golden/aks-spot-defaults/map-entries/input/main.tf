variable "pools" {
  type = map(object({
    priority        = optional(string, "Regular")
    eviction_policy = optional(string)
    taints          = optional(list(string), [])
  }))
  default = {
    web = {}
    batch = {
      priority = "Spot"
    }
  }
}

resource "azurerm_kubernetes_cluster_node_pool" "work" {
  for_each = var.pools

  name                  = each.key
  kubernetes_cluster_id = "/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/main/providers/Microsoft.ContainerService/managedClusters/main"
  vm_size               = "Standard_D2s_v5"
  priority              = each.value.priority
  eviction_policy       = each.value.eviction_policy
  node_taints           = each.value.taints
}
