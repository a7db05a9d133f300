resource "azurerm_storage_account" "main" {
  name                = "main"
  resource_group_name = "rg-shop"
  is_hns_enabled      = true
}
