module "aks" {
  source  = "Azure/aks/azurerm"
  version = "9.1.0"

  resource_group_name = "main"
  location            = "westeurope"
  node_pools = {
    work = {
      name     = "work"
      vm_size  = "Standard_D2s_v5"
      priority = "Spot"
    }
  }
}
