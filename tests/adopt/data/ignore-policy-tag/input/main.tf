variable "node_count" {
  type = number
}

resource "azurerm_kubernetes_cluster" "main" {
  name                = "main"
  location            = "westeurope"
  resource_group_name = "platform"
  dns_prefix          = "main"
  sku_tier            = "Standard"

  default_node_pool {
    name       = "system"
    vm_size    = "Standard_D4s_v5"
    node_count = var.node_count
  }

  identity {
    type = "SystemAssigned"
  }

  tags = {
    team = "platform"
  }
}
