resource "azurerm_monitor_metric_alert" "main" {
  name = "shop"
  scopes = []
}
