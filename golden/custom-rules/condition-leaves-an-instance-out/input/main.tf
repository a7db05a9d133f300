resource "azurerm_storage_account" "main" {
  name                     = "demomain"
  location                 = "eastus"
  resource_group_name      = "demo"
  account_tier             = "Standard"
  account_replication_type = "LRS"
  for_each                 = toset(["Hot", "Cool"])
  access_tier              = each.key
}
