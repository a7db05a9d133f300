resource "azurerm_storage_account" "main" {
  name                = "main"
  resource_group_name = "rg-shop"
  blob_properties {
    delete_retention_policy {
      days = 7
    }
  }
}
