variable "tls" {
  default = "TLS1_0"
}

resource "azurerm_storage_account" "main" {
  name                     = "a"
  location                 = "westeurope"
  resource_group_name      = "rg"
  account_tier             = "Standard"
  account_replication_type = "LRS"
  min_tls_version          = var.tls
}
