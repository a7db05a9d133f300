resource "azurerm_storage_account" "s" {
  name = "s"
}


resource "azurerm_mssql_server_extended_auditing_policy" "main" {
  name = "shop"
  storage_account_access_key = azurerm_storage_account.s.primary_access_key
}
