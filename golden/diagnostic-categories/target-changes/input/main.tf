resource "azurerm_monitor_diagnostic_setting" "main" {
  name               = "main"
  target_resource_id = "/subscriptions/0/resourceGroups/demo/providers/Microsoft.Storage/storageAccounts/demo"

  metric {
    category = "Transaction"
  }
}
