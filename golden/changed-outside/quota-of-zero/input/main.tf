resource "azurerm_log_analytics_workspace" "main" {
  name                = "main"
  resource_group_name = "rg-shop"
  daily_quota_gb      = -1
}
