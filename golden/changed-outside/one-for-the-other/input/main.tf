resource "azurerm_cosmosdb_sql_database" "main" {
  name                = "main"
  resource_group_name = "rg-shop"
  throughput          = 400
}
