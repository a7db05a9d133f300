resource "azurerm_monitor_diagnostic_setting" "main" {
  name                       = "main"
  target_resource_id         = "/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/main/providers/Microsoft.KeyVault/vaults/main"
  log_analytics_workspace_id = "/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/main/providers/Microsoft.OperationalInsights/workspaces/logs"

  log {
    category = "AuditEvent"
    enabled  = true
  }
}
