provider "azurerm" {
  features {}
}
locals {
  v = "1.31.7"
}
resource "azapi_resource" "aks" {
  type      = "Microsoft.ContainerService/managedClusters@2024-09-01"
  name      = "aks"
  parent_id = "/subscriptions/0/resourceGroups/g"
  body = {
    properties = {
      kubernetesVersion  = local.v
      autoUpgradeProfile = { upgradeChannel = "patch" }
      agentPoolProfiles = [{
        name                = "system"
        orchestratorVersion = local.v
        nodeLabels          = { v = local.v }
      }]
    }
  }
}
