variable "grows" {
  type    = bool
  default = true
}

resource "azurerm_postgresql_flexible_server" "main" {
  name                = "demo-main"
  location            = "eastus"
  resource_group_name = "demo"
  sku_name            = "GP_Standard_D2s_v3"
  auto_grow_enabled   = var.grows
  storage_mb          = 32768
}
