variable "inflate" {
  type = bool
}

resource "azurerm_eventhub_namespace" "main" {
  name                 = "demo-main"
  location             = "eastus"
  resource_group_name  = "demo"
  sku                  = "Standard"
  auto_inflate_enabled = var.inflate
}
