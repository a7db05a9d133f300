resource "azurerm_monitor_activity_log_alert" "main" {
  name = "shop"
  criteria {
    levels = ["Error", "Error", "Warning"]
  }
}
