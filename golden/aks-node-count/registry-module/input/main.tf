module "aks" {
  source  = "Azure/aks/azurerm"
  version = "9.1.0"

  resource_group_name = "main"
  location            = "westeurope"
  enable_auto_scaling = true
  agents_count        = 3
  node_pools = {
    work = {
      name                = "work"
      vm_size             = "Standard_D2s_v5"
      enable_auto_scaling = true
      node_count          = 2
    }
    fixed = {
      name       = "fixed"
      vm_size    = "Standard_D2s_v5"
      node_count = 2
    }
  }
}
