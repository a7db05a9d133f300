resource "azurerm_postgresql_flexible_server" "main" {
  name                = "demo-main"
  location            = "eastus"
  resource_group_name = "demo"
  sku_name            = "GP_Standard_D2s_v3"
  storage_mb          = 32768
}

resource "azurerm_postgresql_flexible_server" "computed" {
  name                = "demo-computed"
  location            = "eastus"
  resource_group_name = "demo"
  sku_name            = "GP_Standard_D2s_v3"
  auto_grow_enabled   = true
}

resource "azurerm_mysql_flexible_server" "main" {
  name                = "demo-main"
  location            = "eastus"
  resource_group_name = "demo"
  sku_name            = "GP_Standard_D2ds_v4"
  storage {
    size_gb           = 20
    auto_grow_enabled = false
  }
}

resource "azurerm_mysql_flexible_server" "computed" {
  name                = "demo-computed"
  location            = "eastus"
  resource_group_name = "demo"
  sku_name            = "GP_Standard_D2ds_v4"
}

resource "azurerm_postgresql_flexible_server" "ignored" {
  name                = "demo-ignored"
  location            = "eastus"
  resource_group_name = "demo"
  sku_name            = "GP_Standard_D2s_v3"
  auto_grow_enabled   = true
  storage_mb          = 32768
  lifecycle {
    ignore_changes = [storage_mb]
  }
}
