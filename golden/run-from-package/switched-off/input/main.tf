resource "azurerm_linux_function_app" "main" {
  name = "main"
  site_config {}
}
