resource "azurerm_eventhub_namespace" "main" {
  name                = "demo-main"
  location            = "eastus"
  resource_group_name = "demo"
  sku                 = "Standard"
  capacity            = 2
}

resource "azurerm_eventhub_namespace" "off" {
  name                 = "demo-off"
  location             = "eastus"
  resource_group_name  = "demo"
  sku                  = "Standard"
  auto_inflate_enabled = false
}
