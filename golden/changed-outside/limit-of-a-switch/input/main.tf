resource "azurerm_eventhub_namespace" "main" {
  name                     = "main"
  resource_group_name      = "rg-shop"
  auto_inflate_enabled     = true
  maximum_throughput_units = 10
}
