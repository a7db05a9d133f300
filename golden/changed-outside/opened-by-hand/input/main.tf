resource "azurerm_linux_web_app" "main" {
  name = "shop"
  site_config {
  }
}
