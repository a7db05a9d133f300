variable "zone" {
  type    = string
  default = null
}

resource "azurerm_postgresql_flexible_server" "main" {
  name                = "demo-main"
  location            = "eastus"
  resource_group_name = "demo"
  sku_name            = "GP_Standard_D2s_v3"
  zone                = var.zone
}
