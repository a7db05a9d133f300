resource "azurerm_kubernetes_cluster" "main" {
  name                      = "main"
  location                  = "westeurope"
  resource_group_name       = "apps"
  dns_prefix                = "main"
  kubernetes_version        = "1.25.6"
  automatic_channel_upgrade = "patch"

  default_node_pool {
    name    = "system"
    vm_size = "Standard_D2s_v5"
  }

  identity {
    type = "SystemAssigned"
  }
}

resource "azurerm_kubernetes_cluster" "manual" {
  name                = "manual"
  location            = "westeurope"
  resource_group_name = "apps"
  dns_prefix          = "manual"
  kubernetes_version  = "1.25.6"

  default_node_pool {
    name    = "system"
    vm_size = "Standard_D2s_v5"
  }

  identity {
    type = "SystemAssigned"
  }
}

module "a" {
  source = "./pool"
  id     = azurerm_kubernetes_cluster.main.id
  v      = "1.25.6"
}

module "b" {
  source = "./pool"
  id     = azurerm_kubernetes_cluster.manual.id
  v      = "1.25.6"
}
