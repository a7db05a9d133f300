resource "azurerm_storage_container" "main" {
  name = "shop"
  metadata = { Owner = "a" }
}
