provider "azurerm" {
  features {}
}

resource "azurerm_application_gateway" "ingress" {
  name = "ingress"

  request_routing_rule {
    name = "placeholder"
  }
}

resource "azapi_resource" "aks" {
  type = "Microsoft.ContainerService/managedClusters@2024-09-01"
  name = "aks"
  body = {
    properties = {
      addonProfiles = {
        ingressApplicationGateway = {
          enabled = true
          config  = { applicationGatewayId = azurerm_application_gateway.ingress.id }
        }
      }
    }
  }
}
