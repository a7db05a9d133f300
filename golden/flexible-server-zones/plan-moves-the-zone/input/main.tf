resource "azurerm_postgresql_flexible_server" "db" {
  name = "db"
  zone = "2"

  high_availability {
    mode = "ZoneRedundant"
  }
}
