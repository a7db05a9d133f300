resource "azurerm_linux_web_app" "main" {
  name = "shop"
  backup {
    name = "b"
  }
  site_config {
  }
}
