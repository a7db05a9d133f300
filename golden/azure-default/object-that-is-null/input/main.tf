resource "azurerm_resource_group" "main" {
  name     = "rg-shop"
  location = "westeurope"
}

variable "dapr" {
  default = null
}

resource "azapi_resource" "main" {
  type      = "Microsoft.App/containerApps@2024-01-01"
  name      = "shop"
  parent_id = azurerm_resource_group.main.id
  body = {
    properties = {
      workloadProfileName = "Consumption"
      configuration = {
        dapr                 = var.dapr
        maxInactiveRevisions = 7
      }
    }
  }
}
