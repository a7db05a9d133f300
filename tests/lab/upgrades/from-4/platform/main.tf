variable "group" {
  type = string
}

resource "azurerm_eventhub_namespace" "main" {
  name                = "upgrade-events"
  location            = "eastus"
  resource_group_name = var.group
  sku                 = "Standard"
}

output "namespace_name" {
  value = azurerm_eventhub_namespace.main.name
}
