resource "azurerm_postgresql_flexible_server" "main" {
  name                = "demo-main"
  location            = "eastus"
  resource_group_name = "demo"
  sku_name            = "GP_Standard_D2s_v3"
  zone                = "1"
}

resource "azurerm_postgresql_flexible_server" "same-zone" {
  name                = "demo-same-zone"
  location            = "eastus"
  resource_group_name = "demo"
  sku_name            = "GP_Standard_D2s_v3"
  zone                = "1"
  high_availability {
    mode                      = "SameZone"
    standby_availability_zone = "1"
  }
}
