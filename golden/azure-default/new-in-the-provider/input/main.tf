resource "azurerm_container_app" "main" {
  name = "shop"
  revision_mode = "Single"
}
