resource "azurerm_postgresql_flexible_server" "db" {
  name     = "db"
  location = "westus"
}
