variable "group" {
  type = string
}

resource "azurerm_private_dns_zone" "main" {
  name                = "main.internal"
  resource_group_name = var.group
}

resource "azurerm_eventhub_namespace" "main" {
  name                = "events"
  location            = "westeurope"
  resource_group_name = var.group
  sku                 = "Standard"
}

resource "azurerm_storage_account" "main" {
  name                            = "platform"
  location                        = "westeurope"
  resource_group_name             = var.group
  account_tier                    = "Standard"
  account_replication_type        = "LRS"
  allow_nested_items_to_be_public = false
}

output "zone_name" {
  value = azurerm_private_dns_zone.main.name
}

output "account_name" {
  value      = azurerm_storage_account.main.name
  depends_on = [azurerm_private_dns_zone.main]
}

output "namespace" {
  value = azurerm_eventhub_namespace.main.name
}

output "events_scope" {
  value = azurerm_eventhub_namespace.main.id
}
