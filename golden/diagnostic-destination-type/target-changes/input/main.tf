resource "azurerm_monitor_diagnostic_setting" "main" {
  name                           = "main"
  target_resource_id             = "/subscriptions/0/resourceGroups/demo/providers/Microsoft.DataFactory/factories/demo"
  log_analytics_destination_type = "Dedicated"
}
