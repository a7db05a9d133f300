locals {
  tls = "TLS1_0"
}

resource "azurerm_storage_account" "main" {
  name                     = "demomain"
  location                 = "eastus"
  resource_group_name      = "demo"
  account_tier             = "Standard"
  account_replication_type = "LRS"
  min_tls_version          = local.tls
}

resource "azurerm_ip_group" "main" {
  name                = "demo-main"
  location            = "eastus"
  resource_group_name = "demo"
  tags                = { tls = local.tls }
}
