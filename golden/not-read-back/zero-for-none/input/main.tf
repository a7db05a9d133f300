resource "azurerm_mssql_database" "main" {
  name = "shop"
  server_id = "x"
  auto_pause_delay_in_minutes = -1
}
