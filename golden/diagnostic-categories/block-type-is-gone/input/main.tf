resource "azurerm_monitor_diagnostic_setting" "main" {
  name = "main"
  enabled_log {
    category = "AuditEvent"
  }
}
