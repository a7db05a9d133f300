resource "azurerm_linux_web_app" "main" {
  name = "shop"
  app_settings = { A = "", B = "1" }
  site_config {
  }
}
