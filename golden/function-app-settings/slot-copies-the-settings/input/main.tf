resource "azurerm_linux_function_app" "main" {
  name = "main"
  app_settings = {
    APPINSIGHTS_INSTRUMENTATIONKEY = "key"
  }

  site_config {}
}

resource "azurerm_linux_function_app_slot" "staging" {
  name         = "staging"
  app_settings = azurerm_linux_function_app.main.app_settings

  site_config {}
}
