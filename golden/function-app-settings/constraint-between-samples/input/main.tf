resource "azurerm_resource_group" "main" {
  name     = "rg-shop"
  location = "westeurope"
}

variable "plan_id" {
  type = string
}

variable "storage_key" {
  type      = string
  sensitive = true
}

resource "azurerm_application_insights" "func" {
  name                = "appi-func"
  location            = azurerm_resource_group.main.location
  resource_group_name = azurerm_resource_group.main.name
  application_type    = "web"
}

resource "azurerm_linux_function_app" "orders" {
  name                       = "func-orders"
  location                   = azurerm_resource_group.main.location
  resource_group_name        = azurerm_resource_group.main.name
  service_plan_id            = var.plan_id
  storage_account_name       = "stfunc"
  storage_account_access_key = var.storage_key

  app_settings = {
    "AzureWebJobsDisableHomepage"    = "true",
    "APPINSIGHTS_INSTRUMENTATIONKEY" = "${azurerm_application_insights.func.instrumentation_key}",
    "QUEUE"                          = "orders"
  }

  site_config {
    ftps_state = "FtpsOnly"
  }
}
