resource "azurerm_mysql_flexible_server" "main" {
  name                = "demo-main"
  location            = "eastus"
  resource_group_name = "demo"
  sku_name            = "GP_Standard_D2ds_v4"
}
