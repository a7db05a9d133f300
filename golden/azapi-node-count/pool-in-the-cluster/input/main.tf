provider "azurerm" {
  features {}
}
resource "azapi_resource" "aks" {
  type      = "Microsoft.ContainerService/managedClusters@2024-09-01"
  name      = "aks"
  parent_id = "/subscriptions/0/resourceGroups/g"
  body = {
    properties = {
      kubernetesVersion  = "1.31.7"
      autoUpgradeProfile = { upgradeChannel = "stable" }
      agentPoolProfiles = [{
        name                = "system"
        orchestratorVersion = "1.31.7"
        count               = 2
        enableAutoScaling   = true
      }]
    }
  }
}
