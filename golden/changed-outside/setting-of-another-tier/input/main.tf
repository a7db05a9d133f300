resource "azurerm_eventhub_namespace" "main" {
  name = "shop"
  sku = "Basic"
}
