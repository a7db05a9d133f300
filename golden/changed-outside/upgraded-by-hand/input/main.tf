resource "azurerm_linux_web_app" "main" {
  name = "shop"
  site_config {
    application_stack {
      python_version = "3.9"
    }
  }
}
