module "net" {
  source                   = "Azure/vnet/azurerm"
  version                  = "4.1.0"
  use_for_each             = true
  subnet_names             = ["b", "a"]
  resource_group_name      = "x"
  vnet_location            = "x"
  subnet_service_endpoints = { for n in ["a", "b"] : n => ["Microsoft.Sql"] }
}

resource "azurerm_kubernetes_cluster" "main" {
  name                = "main"
  location            = "westeurope"
  resource_group_name = "apps"
  dns_prefix          = "main"

  default_node_pool {
    name           = "system"
    vm_size        = "Standard_D2s_v5"
    vnet_subnet_id = module.net.vnet_subnets_name_id["b"]
  }

  identity {
    type = "SystemAssigned"
  }

  storage_profile {
    blob_driver_enabled = true
  }
}
