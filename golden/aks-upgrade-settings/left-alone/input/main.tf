resource "azurerm_kubernetes_cluster" "main" {
  name                = "main"
  location            = "westeurope"
  resource_group_name = "main"
  dns_prefix          = "main"
  kubernetes_version  = "1.27"

  default_node_pool {
    name       = "default"
    vm_size    = "Standard_D2s_v5"
    node_count = 1
  }

  identity {
    type = "SystemAssigned"
  }
}

resource "azurerm_kubernetes_cluster_node_pool" "spot" {
  name                  = "spot"
  kubernetes_cluster_id = "/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/main/providers/Microsoft.ContainerService/managedClusters/main"
  vm_size               = "Standard_D2s_v5"
  priority              = "Spot"
}

resource "azurerm_kubernetes_cluster_node_pool" "ignored" {
  name                  = "ignored"
  kubernetes_cluster_id = "/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/main/providers/Microsoft.ContainerService/managedClusters/main"
  vm_size               = "Standard_D2s_v5"

  lifecycle {
    ignore_changes = [upgrade_settings]
  }
}

resource "azurerm_kubernetes_cluster_node_pool" "work" {
  name                  = "work"
  kubernetes_cluster_id = "/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/main/providers/Microsoft.ContainerService/managedClusters/main"
  vm_size               = "Standard_D2s_v5"

  upgrade_settings {
    max_surge = "1"
  }
}
