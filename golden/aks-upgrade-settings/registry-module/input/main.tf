module "aks" {
  source  = "Azure/aks/azurerm"
  version = "8.0.0"

  resource_group_name = "main"
  location            = "westeurope"
  node_pools = {
    work = {
      name       = "work"
      vm_size    = "Standard_D2s_v5"
      node_count = 2
    }
  }
}
