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
