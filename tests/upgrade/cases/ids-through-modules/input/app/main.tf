resource "azurerm_private_dns_a_record" "api" {
  name                = "api"
  zone_name           = var.zone_name
  resource_group_name = var.group
  ttl                 = 300
  records             = ["10.0.0.4"]
}

resource "azurerm_private_dns_a_record" "web" {
  name                = "web"
  zone_name           = var.zone_name
  resource_group_name = var.group
  ttl                 = 300
  records             = ["10.0.0.5"]
}

resource "azurerm_storage_container" "main" {
  name                 = var.storage.container
  storage_account_name = var.storage.account
}

resource "azurerm_eventhub" "main" {
  name                = var.storage.container
  namespace_name      = var.events.namespace
  resource_group_name = var.group
  partition_count     = 2
  message_retention   = 1
}
