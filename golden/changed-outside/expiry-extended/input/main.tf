resource "azurerm_key_vault_secret" "main" {
  name = "shop"
  expiration_date = "2025-01-01T00:00:00Z"
}
