resource "azurerm_storage_account" "main" {
  name                     = "demomain"
  location                 = "eastus"
  resource_group_name      = "demo"
  account_tier             = "Standard"
  account_replication_type = "LRS"
}

resource "azurerm_storage_account_customer_managed_key" "main" {
  storage_account_id = azurerm_storage_account.main.id
  key_vault_id       = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/demo/providers/Microsoft.KeyVault/vaults/demo"
  key_name           = "demo"
}

resource "azurerm_mssql_server" "main" {
  name                         = "demo-main"
  location                     = "eastus"
  resource_group_name          = "demo"
  version                      = "12.0"
  administrator_login          = "demo"
  administrator_login_password = "Made-up-1234"
}

resource "azurerm_mssql_server_transparent_data_encryption" "main" {
  server_id        = azurerm_mssql_server.main.id
  key_vault_key_id = "https://demo.vault.azure.net/keys/demo/00000000000000000000000000000000"
}

resource "azurerm_servicebus_namespace" "main" {
  name                = "demo-main"
  location            = "eastus"
  resource_group_name = "demo"
  sku                 = "Premium"
  capacity            = 1
}

resource "azurerm_servicebus_namespace_customer_managed_key" "main" {
  namespace_id     = azurerm_servicebus_namespace.main.id
  key_vault_key_id = "https://demo.vault.azure.net/keys/demo/00000000000000000000000000000000"
}
