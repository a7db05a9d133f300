variable "account_name" {
  type = string
}

resource "azurerm_cosmosdb_mongo_collection" "sessions" {
  name                = "sessions"
  resource_group_name = "rg-shop"
  account_name        = var.account_name
  database_name       = "shop"
  shard_key           = "user"
  default_ttl_seconds = 777
  throughput          = 600
}
