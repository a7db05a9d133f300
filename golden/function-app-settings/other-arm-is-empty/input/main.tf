variable "monitored" {
  type    = bool
  default = true
}

resource "azurerm_linux_function_app" "main" {
  name = "main"
  app_settings = {
    APPINSIGHTS_INSTRUMENTATIONKEY = var.monitored ? "key" : ""
  }

  site_config {}
}
