resource "azurerm_application_insights" "main" {
  name                = "main"
  location            = "westeurope"
  resource_group_name = "main"
  application_type    = "web"
}

resource "azurerm_linux_function_app" "main" {
  name                 = "main"
  location             = "westeurope"
  resource_group_name  = "main"
  service_plan_id      = "/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/main/providers/Microsoft.Web/serverFarms/main"
  storage_account_name = "main"

  app_settings = {
    APPINSIGHTS_INSTRUMENTATIONKEY          = azurerm_application_insights.main.instrumentation_key
    "APPLICATIONINSIGHTS_CONNECTION_STRING" = azurerm_application_insights.main.connection_string
    FUNCTIONS_EXTENSION_VERSION             = "~4"
    TEAM                                    = "web"
  }

  site_config {
    always_on = true
  }
}
