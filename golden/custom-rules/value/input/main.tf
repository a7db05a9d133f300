variable "tls" {
  type = string
}

resource "azurerm_storage_account" "main" {
  name                     = "demomain"
  location                 = "eastus"
  resource_group_name      = "demo"
  account_tier             = "Standard"
  account_replication_type = "LRS"
}

resource "azurerm_storage_account" "old" {
  name                     = "demoold"
  location                 = "eastus"
  resource_group_name      = "demo"
  account_tier             = "Standard"
  account_replication_type = "LRS"
  min_tls_version          = var.tls
}

resource "azurerm_storage_account" "older" {
  name                     = "demoolder"
  location                 = "eastus"
  resource_group_name      = "demo"
  account_tier             = "Standard"
  account_replication_type = "LRS"
  min_tls_version          = var.tls
}

resource "azurerm_storage_account" "fine" {
  name                     = "demofine"
  location                 = "eastus"
  resource_group_name      = "demo"
  account_tier             = "Standard"
  account_replication_type = "LRS"
  min_tls_version          = "TLS1_2"
}
