module "aks" {
  source  = "Azure/aks/azurerm"
  version = "9.4.1"

  resource_group_name = "apps"
}
