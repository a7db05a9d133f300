variable "key" {
  type = string
}

resource "azurerm_linux_function_app" "main" {
  name                 = "main"
  location             = "westeurope"
  resource_group_name  = "main"
  service_plan_id      = "/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/main/providers/Microsoft.Web/serverFarms/main"
  storage_account_name = "main"

  app_settings = {
    APPINSIGHTS_INSTRUMENTATIONKEY = var.key
  }

  site_config {}
}

resource "azurerm_linux_function_app" "empty" {
  name                 = "empty"
  location             = "westeurope"
  resource_group_name  = "main"
  service_plan_id      = "/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/main/providers/Microsoft.Web/serverFarms/main"
  storage_account_name = "main"

  app_settings = {
    APPINSIGHTS_INSTRUMENTATIONKEY = ""
  }

  site_config {}
}
