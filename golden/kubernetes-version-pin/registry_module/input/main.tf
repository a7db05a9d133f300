module "aks" {
  source  = "Azure/aks/azurerm"
  version = "6.8.0"

  resource_group_name       = "apps"
  automatic_channel_upgrade = "patch"
  kubernetes_version        = "1.25.6"
  orchestrator_version      = "1.25.6"
}
