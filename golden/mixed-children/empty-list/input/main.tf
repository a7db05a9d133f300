data "azurerm_client_config" "current" {}

resource "azurerm_key_vault" "main" {
  name                = "main"
  location            = "westeurope"
  resource_group_name = "main"
  tenant_id           = data.azurerm_client_config.current.tenant_id
  sku_name            = "standard"
  access_policy       = []
}

resource "azurerm_key_vault_access_policy" "app" {
  key_vault_id = azurerm_key_vault.main.id
  tenant_id    = data.azurerm_client_config.current.tenant_id
  object_id    = "00000000-0000-0000-0000-000000000004"
}
