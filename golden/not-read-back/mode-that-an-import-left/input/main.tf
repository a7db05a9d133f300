resource "azurerm_postgresql_flexible_server" "main" {
  name        = "shop"
  create_mode = "Replica"
}
