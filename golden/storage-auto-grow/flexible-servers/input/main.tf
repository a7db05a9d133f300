resource "azurerm_postgresql_flexible_server" "main" {
  name                = "demo-main"
  location            = "eastus"
  resource_group_name = "demo"
  sku_name            = "GP_Standard_D2s_v3"
  auto_grow_enabled   = true
  storage_mb          = 32768
}

resource "azurerm_postgresql_flexible_server" "tiered" {
  name                = "demo-tiered"
  location            = "eastus"
  resource_group_name = "demo"
  sku_name            = "GP_Standard_D2s_v3"
  auto_grow_enabled   = true
  storage_mb          = 32768
  storage_tier        = "P4"
}

resource "azurerm_mysql_flexible_server" "main" {
  name                = "demo-main"
  location            = "eastus"
  resource_group_name = "demo"
  sku_name            = "GP_Standard_D2ds_v4"
  storage {
    size_gb = 20
  }
}
