resource "azurerm_mssql_database" "main" {
  name      = "shop"
  server_id = "/subscriptions/0/resourceGroups/g/providers/Microsoft.Sql/servers/s"

  long_term_retention_policy {
    yearly_retention = "P5Y"
    week_of_year     = 20
  }
}
