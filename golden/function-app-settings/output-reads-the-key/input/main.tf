resource "azurerm_linux_function_app" "main" {
  name = "main"
  app_settings = {
    APPINSIGHTS_INSTRUMENTATIONKEY = "key"
  }

  site_config {}
}

output "key" {
  value = azurerm_linux_function_app.main.app_settings["APPINSIGHTS_INSTRUMENTATIONKEY"]
}
