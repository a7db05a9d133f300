resource "azurerm_postgresql_flexible_server" "single" {
  name                = "demo-single"
  location            = "eastus"
  resource_group_name = "demo"
  sku_name            = "GP_Standard_D2s_v3"
}

resource "azurerm_postgresql_flexible_server" "redundant" {
  name                = "demo-redundant"
  location            = "eastus"
  resource_group_name = "demo"
  sku_name            = "GP_Standard_D2s_v3"
  high_availability {
    mode = "ZoneRedundant"
  }
}

resource "azurerm_postgresql_flexible_server" "no-standby" {
  name                = "demo-no-standby"
  location            = "eastus"
  resource_group_name = "demo"
  sku_name            = "GP_Standard_D2s_v3"
  zone                = "1"
  high_availability {
    mode = "ZoneRedundant"
  }
}

resource "azurerm_postgresql_flexible_server" "same-zone" {
  name                = "demo-same-zone"
  location            = "eastus"
  resource_group_name = "demo"
  sku_name            = "GP_Standard_D2s_v3"
  zone                = "1"
  high_availability {
    mode = "SameZone"
  }
}
