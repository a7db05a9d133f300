resource "azurerm_cosmosdb_account" "main" {
  name              = "shop"
  kind              = "a"
  free_tier_enabled = false
}
