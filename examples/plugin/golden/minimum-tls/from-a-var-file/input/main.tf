variable "tls" {
  type = string
}

resource "azurerm_storage_account" "logs" {
  name                     = "logs"
  location                 = "eastus"
  resource_group_name      = "demo"
  account_tier             = "Standard"
  account_replication_type = "LRS"
  min_tls_version          = var.tls
}
