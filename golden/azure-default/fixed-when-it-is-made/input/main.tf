resource "azurerm_servicebus_queue" "main" {
  name = "shop"
  partitioning_enabled = false
}
