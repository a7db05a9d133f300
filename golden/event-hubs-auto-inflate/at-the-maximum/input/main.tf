resource "azurerm_eventhub_namespace" "main" {
  name                     = "main"
  auto_inflate_enabled     = true
  capacity                 = 2
  maximum_throughput_units = 2
}
