variable "name" {
  type = string
}

resource "azurerm_app_service_plan" "main" {
  name                = "${var.name}-plan"
  location            = "eastus"
  resource_group_name = "upgrade-types"

  sku {
    tier = "Basic"
    size = "B1"
  }
}

output "id" {
  value = azurerm_app_service_plan.main.id
}
