variable "on" {
  type    = bool
  default = false
}

resource "azurerm_linux_function_app" "main" {
  app_settings = merge({ FUNCTIONS_EXTENSION_VERSION = "~3" }, var.on ? { FUNCTIONS_EXTENSION_VERSION = "~4" } : {})

  site_config {}
}
