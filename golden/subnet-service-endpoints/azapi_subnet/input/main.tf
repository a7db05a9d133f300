provider "azurerm" {
  features {}
}
resource "azapi_resource" "aks" {
  type      = "Microsoft.ContainerService/managedClusters@2024-09-01"
  name      = "aks"
  parent_id = "/subscriptions/0/resourceGroups/g"
  body = {
    properties = {
      networkProfile    = { networkPlugin = "azure" }
      storageProfile    = { blobCSIDriver = { enabled = true } }
      agentPoolProfiles = [{ name = "a", vnetSubnetID = azapi_resource.s.id }]
    }
  }
}
resource "azapi_resource" "s" {
  type      = "Microsoft.Network/virtualNetworks/subnets@2024-07-01"
  name      = "s"
  parent_id = "/subscriptions/0/resourceGroups/g/providers/Microsoft.Network/virtualNetworks/n"
  body = {
    properties = {
      addressPrefix    = "10.0.0.0/24"
      serviceEndpoints = [{ service = "Microsoft.Sql" }]

      networkSecurityGroup = null
    }
  }
}
