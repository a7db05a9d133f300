variable "subnets" {
  type    = map(string)
  default = { a = "/subscriptions/0/subnets/a" }
}

resource "azurerm_kubernetes_cluster" "main" {
  for_each = var.subnets

  name                = "main"
  location            = "westeurope"
  resource_group_name = "apps"
  dns_prefix          = "main"

  default_node_pool {
    name           = "system"
    vm_size        = "Standard_D2s_v5"
    vnet_subnet_id = each.value
  }

  identity {
    type = "SystemAssigned"
  }

  storage_profile {
    blob_driver_enabled = true
  }
}
