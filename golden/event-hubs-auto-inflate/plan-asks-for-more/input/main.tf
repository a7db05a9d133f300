resource "azurerm_eventhub_namespace" "main" {
  name                     = "demo-main"
  location                 = "eastus"
  resource_group_name      = "demo"
  sku                      = "Standard"
  auto_inflate_enabled     = true
  maximum_throughput_units = 10
  capacity                 = 4
}
