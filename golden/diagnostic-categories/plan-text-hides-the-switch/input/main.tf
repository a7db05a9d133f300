resource "azurerm_monitor_diagnostic_setting" "main" {
  name = "main"
  metric {
    category = "AllMetrics"
  }
}
